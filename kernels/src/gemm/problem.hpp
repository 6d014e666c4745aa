// A checked GEMM call, with its types as values.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <warpgauge/kernels/launch.hpp>
#include <warpgauge/kernels/matrix.hpp>

#include "device.hpp"
#include "gemm/output.hpp"

namespace wg::kernels::gemms {

inline constexpr std::int64_t longest_side = (std::int64_t{1} << 31) - 4096;

// A, whose extent is m, or B, whose extent is n. It lies in lines, `stride` elements apart: `extent` lines of k
// elements if it is k-major, and k lines of `extent` elements otherwise.
struct Operand {
  const void* data = nullptr;
  std::int64_t stride = 0;
  std::uint32_t extent = 0;
  std::uint32_t k = 0;
  Element type = Element::f16;
  bool k_major = true;

  [[nodiscard]] constexpr std::uint32_t lines() const { return k_major ? extent : k; }
  [[nodiscard]] constexpr std::uint32_t line_length() const { return k_major ? k : extent; }

  // The bytes, up to a cache line's 128, of which every line starts on a multiple.
  [[nodiscard]] std::uint32_t alignment() const {
    const std::uint64_t starts = reinterpret_cast<std::uintptr_t>(data) | stride * bytes_of(type) | 128;
    return 1U << std::countr_zero(starts);
  }
};

struct Problem {
  Operand a;
  Operand b;
  Output output;
};

// Each of these throws std::invalid_argument with the cause.
void check_shape(GemmShape shape);

// The stride of a matrix of `rows` and `columns`, with 0 resolved. `name` is for the message.
[[nodiscard]] std::int64_t checked_stride(const char* name, Matrix<const void> matrix, std::int64_t rows,
                                          std::int64_t columns, std::uint32_t element_bytes);

[[nodiscard]] Operand describe_a(GemmShape shape, Matrix<const void> a, Element type);
[[nodiscard]] Operand describe_b(GemmShape shape, Matrix<const void> b, Element type);
[[nodiscard]] Output describe_c(GemmShape shape, Matrix<void> c, Element type);
[[nodiscard]] Output describe_c(GemmShape shape, Matrix<void> c, Dequantization scales);

template <class T>
constexpr auto untyped(Matrix<T> matrix) {
  return Matrix<std::conditional_t<std::is_const_v<T>, const void, void>>{matrix.data, matrix.order, matrix.stride};
}

// The same product with a row-major output: a column-major C is the row-major transpose of B times that of A.
[[nodiscard]] Problem with_row_major_output(Problem problem);

// The most workspace that a plan may use for Stream-K's partial sums, with 4-byte sums.
[[nodiscard]] std::size_t partials_allowance(GemmShape shape, const Device& device);

// No side is 0, the output is row-major, every line of an operand starts on 16 bytes, and INT8 operands are k-major.
// What follows a line's last element is garbage. The plan keeps within `launch.workspace`, which may be empty.
void run_portable(const Problem& problem, const Device& device, const Launch& launch);

}  // namespace wg::kernels::gemms

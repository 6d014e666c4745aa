// A checked product, and the two ways to run it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "gemm/hopper/choice.hpp"
#include "gemm/portable/plan.hpp"
#include "gemm/problem.hpp"
#include "sparse_igemm/format.hpp"

namespace wg::kernels::sparse {

// No side is 0, and the output has either order. Unless a function says otherwise, B is as gemms::repack leaves it.
struct Problem {
  const std::byte* a = nullptr;  // the storage, from its header on
  gemms::Operand b;
  gemms::Output output;

  [[nodiscard]] WG_HOST_DEVICE constexpr Slabs slabs() const { return slabs_of({output.rows, b.k}); }
};

// Each entry is a kernel.
inline constexpr std::array<std::uint32_t, 8> aligned_widths = {32, 64, 96, 128, 160, 192, 224, 256};
inline constexpr std::array<std::uint32_t, 2> deferring_widths = {192, 256};

// Whether the output is column-major, and bulk copies can store it.
[[nodiscard]] bool can_box_columns(const gemms::Output& output);

[[nodiscard]] const gemms::hopper::LoopModel& hopper_model(const gemms::Output& output);

// Here B is as the caller gave it.
[[nodiscard]] gemms::hopper::Work hopper_work(const Problem& problem);

// Runs any plan of that work with one of the model's tiles. If `dependent`, the stream's last kernel is
// repacking B.
void run_hopper(const Problem& problem, const gemms::hopper::Plan& plan, const Launch& launch, bool dependent);

inline constexpr gemms::portable::TileShape portable_tiles[] = {
    // rows, columns, warp_rows, warp_columns, step_bytes, stages, copy_parts, step_ns, residents
    {64, 32, 16, 32, slab_depth, 5, 1, 180, 2},
    {128, 64, 32, 32, slab_depth, 5, 1, 345},
    {128, 128, 64, 32, slab_depth, 3, 1, 530},
    {256, 128, 64, 64, slab_depth, 2, 1, 1040},
};

WG_HOST_DEVICE constexpr std::uint32_t stage_bytes(const gemms::portable::TileShape& shape) {
  return shape.rows / slab_rows * slab_bytes + shape.columns * slab_depth;
}

[[nodiscard]] inline gemms::portable::Plan portable_plan(const Problem& problem,
                                                         const gemms::portable::Budget& budget) {
  constexpr double density = 1.0 * slab_bytes / (slab_rows * slab_depth);
  return make_plan({problem.output.rows, problem.output.columns, problem.b.k}, portable_tiles, budget, density);
}

void run_portable(const Problem& problem, const gemms::portable::Plan& plan, const Launch& launch);

}  // namespace wg::kernels::sparse

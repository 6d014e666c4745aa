// The main loop for a B that the copy engine cannot load. A block has one share, and a stage for each of its steps. Its
// consumers first shift B into all the stages.
//
// What follows a column's last element may be anything, because A is zero there.
#pragma once

#include <cstdint>

#include "gemm/pieces.cuh"
#include "sparse_igemm/hopper_loop.cuh"
#include "sparse_igemm/realigning.hpp"

namespace wg::kernels::sparse {

inline constexpr std::uint32_t quad_columns = 4;     // a warp loads one step of so many columns at once
inline constexpr std::uint32_t quads_in_flight = 8;  // for each warp

// B's tiles in the stages, for the `steps` steps from column `column` and depth `k` on.
template <int Width>
struct StagedColumns {
  ptx::SharedAddress first;
  std::uint32_t stage_bytes;
  std::uint32_t steps;
  std::uint32_t column;
  std::uint32_t k;

  // A warp takes a step of four columns at once, and has several such quads in flight.
  __device__ void fill(const Pieces& b, std::uint32_t warp, std::uint32_t warps) const {
    const std::uint32_t lane = threadIdx.x % 32;
    const std::uint32_t own_byte = lane % 8 * piece_bytes;
    const std::uint32_t own_offset = b.start + (column + lane / 8) * b.stride + k + own_byte;
    const std::uint32_t quads = steps * quads_per_step;
#pragma unroll 1
    for (std::uint32_t batch = warp; batch < quads; batch += quads_in_flight * warps) {
      uint4 halves[quads_in_flight][2];
      std::uint32_t offsets[quads_in_flight];
#pragma unroll
      for (std::uint32_t i = 0; i < quads_in_flight; ++i) {
        const std::uint32_t quad = lesser(batch + i * warps, quads - 1);
        offsets[i] = own_offset + quad % quads_per_step * quad_columns * b.stride + quad / quads_per_step * slab_depth;
#pragma unroll
        for (std::uint32_t half = 0; half < 2; ++half) {
          const std::uint32_t offset = lesser((offsets[i] / piece_bytes + half) * piece_bytes, b.last);
          halves[i][half] = *reinterpret_cast<const uint4*>(b.first + offset);
        }
      }
      __syncwarp();  // or the compiler moves each load down to its use
#pragma unroll
      for (std::uint32_t i = 0; i < quads_in_flight; ++i) {
        const std::uint32_t quad = batch + i * warps;
        if (quad >= quads) break;
        *ptx::shared_pointer<uint4>(address(quad / quads_per_step, quad % quads_per_step * quad_columns + lane / 8,
                                            own_byte)) = gemms::shifted_piece(halves[i][0], halves[i][1], offsets[i]);
      }
    }
  }

  [[nodiscard]] __device__ ptx::SharedAddress address(std::uint32_t step, std::uint32_t line,
                                                      std::uint32_t byte) const {
    return first + step * stage_bytes + line * slab_depth + (byte ^ line % 8 * piece_bytes);
  }

 private:
  static constexpr std::uint32_t quads_per_step = Width / quad_columns;
};

// One of B's first or last 16 bytes for each lane, which fill() may miss. It is loaded early, and placed after that.
class LooseByte {
 public:
  template <int Width>
  __device__ LooseByte(const Pieces& b, const StagedColumns<Width>& staged, bool wanted) {
    const std::uint32_t lane = threadIdx.x % 32;
    const std::uint32_t column = lane < piece_bytes ? 0 : b.columns - 1;
    const std::uint32_t k = lane < piece_bytes ? lane : b.k + lane - 2 * piece_bytes;
    const std::uint32_t line = column - staged.column;
    const std::uint32_t along = k - staged.k;
    if (!wanted || line >= Width || along >= staged.steps * slab_depth) return;
    address_ = staged.address(along / slab_depth, line, along % slab_depth);
    value_ = __ldg(b.first + static_cast<std::int32_t>(b.start + column * b.stride + k));
  }

  __device__ void place() const {
    if (address_ != 0) *ptx::shared_pointer<std::uint8_t>(address_) = value_;
  }

 private:
  ptx::SharedAddress address_ = 0;  // no stage starts there
  std::uint8_t value_ = 0;
};

struct RealigningOperands : StageContents {
  Pieces b;
};

template <int Width>
struct RealigningLoop : SlabLoop<Width, Pace::looking_ahead> {
  using Operands = RealigningOperands;
  static constexpr std::uint32_t producers = 1;

  __device__ static void prefetch(const Operands& /*operands*/, std::uint32_t /*producer*/) {}

  __device__ static void load(const Operands& operands, hopper::Stages& stages, std::uint32_t /*producer*/,
                              const hopper::Place& place, gemms::Position origin, gemms::Share share) {
    load_slabs(operands, place.a, origin.row / slab_rows, share, stages);
  }

  __device__ static void multiply(const Operands& operands, hopper::Stages& stages, std::uint32_t consumer,
                                  gemms::Position origin, gemms::Share share, std::int32_t (&sums)[Width / 2]) {
    constexpr std::uint32_t barrier = 4;  // the consumers' turns take 1 to 3
    const std::uint32_t threads = blockDim.x - hopper::warpgroup_threads;
    const std::uint32_t warp = 4 * consumer + threadIdx.x / 32 % 4;
    const StagedColumns<Width> staged{stages.first() + operands.a_bytes(), operands.a_bytes() + Width * slab_depth,
                                      share.end - share.begin, origin.column, share.begin * slab_depth};
    const LooseByte loose(operands.b, staged, 32 * (warp + 1) == threads);
    staged.fill(operands.b, warp, threads / 32);
    ptx::named_barrier_sync(barrier, threads);
    loose.place();
    ptx::fence_async_proxy();
    ptx::named_barrier_sync(barrier, threads);
#pragma unroll
    for (std::int32_t& sum : sums) sum = 0;  // or they would hold their registers during fill()
    SlabLoop<Width, Pace::looking_ahead>::multiply(operands, stages, consumer, origin, share, sums);
  }
};

}  // namespace wg::kernels::sparse

// Copies an operand that the main loops cannot load into one that they can: each line starts on 16 bytes, and INT8 is
// k-major.
#pragma once

#include <cstddef>
#include <span>
#include <warpgauge/kernels/launch.hpp>

#include "gemm/problem.hpp"

namespace wg::kernels::gemms {

// The most workspace that repack() takes for this operand on either path: 0 if it serves as it is.
[[nodiscard]] std::size_t repack_bytes(const Operand& operand);

// An operand as Hopper's copy engine will find it. Repacking leaves it in whole cache lines.
struct Lines {
  std::uint32_t alignment = 128;
  bool cut = false;  // whether they end inside a cache line's worth of k
  double repacked_mb = 0;
};
[[nodiscard]] Lines lines_on_hopper(const Operand& operand);

// Throws std::invalid_argument if repack() would lack workspace.
void check_room_to_repack(const Operand* first, const Operand* second, const Launch& launch);

// Queues one kernel if either operand needs it, and returns whether it did. Afterwards the operands describe their
// copies, and `launch.workspace` is what is left. `first` may be null.
bool repack(Operand* first, Operand* second, Launch& launch);

// An operand and its copy, whose lines start on 16 bytes. They may be longer, and are then filled up with zeros.
struct Repacking {
  Operand from;
  Operand to;
};

// Queues the one kernel for one or two of them. The next kernel may be launched as dependent.
void launch_repacking(std::span<const Repacking> repackings, cudaStream_t stream);

}  // namespace wg::kernels::gemms

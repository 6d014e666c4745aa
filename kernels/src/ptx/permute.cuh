#pragma once

#include <cstdint>

namespace wg::kernels::ptx {

// Byte `index` of `low` plus 256 times byte `index` of `high`, in one instruction. The latter must be below 128: the
// upper half of the result is filled with its sign, a mode that __byte_perm does not offer.
__device__ inline std::uint32_t pair_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t index) {
  std::uint32_t pair = 0;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(pair) : "r"(low), "r"(high), "r"(0xCC40 + 0x1111 * index));
  return pair;
}

}  // namespace wg::kernels::ptx

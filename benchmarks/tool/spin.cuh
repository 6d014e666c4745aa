#pragma once

#include <cstdint>

/// Runs for `nanoseconds` by the GPU's own timer, so its true duration is known.
static __global__ void spin(std::uint64_t nanoseconds) {
  const auto timer = [] {
    std::uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const std::uint64_t start = timer(); timer() - start < nanoseconds;) {
  }
}

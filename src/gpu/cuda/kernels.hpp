// The kernels that measuring itself needs.
#pragma once

#include "gpu/scan.hpp"

namespace wg::gpu {

/// How far the host has got with queueing a burst. The GPU reads it.
struct Queued {
  static constexpr unsigned all = ~0U;
  volatile unsigned launches = 0;
  volatile unsigned gpu_gave_up = 0;
};

/// Blocks the stream until so many launches are queued. It gives up, for the whole burst, if the host stalls for 10 ms.
struct Hold {
  Queued* queued = nullptr;  // null for no hold
  unsigned until = 0;
};

struct ClockReading {
  std::uint64_t cycles = 0;
  std::uint64_t nanoseconds = 0;
  std::uint64_t lost_ns = 0;  // while the GPU ran another context
};

/// `running` is in device memory, and is empty before and after. All but a fill write `result`.
void launch_scan(const Scan& scan, Tally* running, Tally* result, int multiprocessors, cudaStream_t stream);

/// Marks the start of a launch, and reads `bytes` of `filler` so that they displace what L2 held.
void launch_opening(const void* filler, std::size_t bytes, Hold hold, cudaStream_t stream);
void launch_closing(cudaStream_t stream);

/// Counts cycles for `duration_ns`.
void launch_clock(ClockReading* reading, std::uint64_t duration_ns, cudaStream_t stream);

}  // namespace wg::gpu

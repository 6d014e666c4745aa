// The kernels that measuring itself needs.
#pragma once

#include "gpu/scan.hpp"

namespace wg::gpu {

/// Shared with the holding kernel.
struct Hold {
  static constexpr unsigned released = ~0U;
  volatile unsigned progress = 0;  // the host counts its launches here
  volatile unsigned gave_up = 0;
};

struct ClockReading {
  std::uint64_t cycles = 0;
  std::uint64_t nanoseconds = 0;
  std::uint64_t lost_ns = 0;  // while the GPU ran another context
};

/// Adds to `tally`, which is in device memory.
void launch_scan(const Scan& scan, Tally* tally, int multiprocessors, cudaStream_t stream);

/// Marks the start of a launch, and reads `bytes` of `filler` so that they displace what L2 held.
void launch_opening(const void* filler, std::size_t bytes, cudaStream_t stream);
void launch_closing(cudaStream_t stream);

/// Blocks the stream until it is released, or until the host has made no progress for `patience_ns`.
void launch_hold(Hold* hold, std::uint64_t patience_ns, cudaStream_t stream);

/// Counts cycles for `duration_ns`.
void launch_clock(ClockReading* reading, std::uint64_t duration_ns, cudaStream_t stream);

}  // namespace wg::gpu

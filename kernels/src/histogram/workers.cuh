// The first warp of a block runs the grid barrier, whose fence would wait for any loads of its own. The other threads
// are the workers, which read and count.
#pragma once

#include <cstdint>

#include "histogram/geometry.hpp"
#include "ptx/thread.cuh"

namespace wg::kernels::histograms {

inline constexpr std::uint32_t workers_barrier = 1;

__device__ inline bool is_worker() { return threadIdx.x >= warp_size; }
__device__ inline std::uint32_t worker_count() { return blockDim.x - warp_size; }

// In the first warp it wraps around, far past every worker's.
__device__ inline std::uint32_t worker_index() { return threadIdx.x - warp_size; }

__device__ inline void sync_workers() { __barrier_sync_count(workers_barrier, worker_count()); }

// Synchronizes the workers, and returns how many of them vote yes.
__device__ inline std::uint32_t poll_workers(bool vote) {
  return ptx::barrier_popcount(workers_barrier, worker_count(), vote);
}

}  // namespace wg::kernels::histograms

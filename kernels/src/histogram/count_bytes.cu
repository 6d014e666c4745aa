// Strategy::bytes: count how often each channel has each byte value, and sum those totals into bins at the end.
// Memory delivers a warp's bytes every three cycles, which leaves no time for binning or for bank conflicts.
#include <cooperative_groups.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/utility>

#include "histogram/byte_bounds.hpp"
#include "histogram/job.cuh"
#include "histogram/kernels.hpp"
#include "ptx/permute.cuh"

namespace wg::kernels::histograms {
namespace {

// Counters indexed by channel * 256 + byte, with a copy for each lane, or each few lanes, in a bank of its own.
class ValueCounters {
 public:
  __device__ ValueCounters(const Plan& plan, const Walk& walk)
      : value_bytes_(plan.value_bytes),
        copies_(plan.value_bytes / word_bytes),
        channels_(walk.channels),
        channel_cycle_(walk.channel_cycle),
        own_copy_(threadIdx.x & (copies_ - 1)) {}

  __device__ void count(std::uint32_t value) const {
    auto* const own_counters = shared_at<std::byte>(own_copy_ * word_bytes);
    atomicAdd(reinterpret_cast<std::uint32_t*>(own_counters + value * value_bytes_), 1);
  }

  __device__ void count(uint4 vector, std::uint32_t phase) const {
    const std::uint32_t drift = channels_ == 3 ? 1 : 0;  // each word then starts one channel later than the last
    const std::uint32_t words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
    for (std::uint32_t word = 0; word < 4; ++word) {
      const auto channels = static_cast<std::uint32_t>(channel_cycle_ >> (8 * (phase + word % 3 * drift)));
#pragma unroll
      for (std::uint32_t byte = 0; byte < 4; ++byte) count(ptx::pair_bytes(words[word], channels, byte));
    }
  }

  // The workers sum the copies, each starting in another bank.
  __device__ void add_up() const {
    if (copies_ == 1) return;
    sync_workers();
#pragma unroll 1
    for (std::uint32_t value = worker_index(); value < channels_ * byte_value_count; value += worker_count()) {
      const std::uint32_t* const copies = shared_at<std::uint32_t>(0) + value * copies_;
      std::uint32_t total = 0;
#pragma unroll 8
      for (std::uint32_t copy = 0; copy < copies_; ++copy) total += copies[copy ^ own_copy_];
      totals(0)[value] = total;
    }
  }

  [[nodiscard]] __device__ std::uint32_t* totals(std::uint32_t channel) const {
    return shared_at<std::uint32_t>(0) + ((copies_ == 1 ? 0 : channels_ * copies_) + channel) * byte_value_count;
  }

 private:
  std::uint32_t value_bytes_;
  std::uint32_t copies_;
  std::uint32_t channels_;
  std::uint64_t channel_cycle_;
  std::uint32_t own_copy_;
};

struct BinKeys {
  std::uint32_t channel = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

__device__ BinKeys keys_of(const Job<ByteBounds>& job, Slot slot) {
  if (slot >= job.output.slots()) return {};
  const std::uint32_t channel = job.output.channel_of(slot);
  const std::uint32_t bin = job.output.bin_of(slot, channel);
  const ByteBounds& bounds = job.binners[channel];
  return {.channel = channel, .first = bounds.first_key(bin), .end = bounds.first_key(bin + 1)};
}

__global__ __launch_bounds__(block_threads, 1) void histogram_bytes(const __grid_constant__ Job<ByteBounds> job) {
  const auto grid = cooperative_groups::this_grid();
  const ValueCounters counters(job.plan, job.walk);

  Reader<std::uint8_t, Reading::vectors> reader(job.walk);
  clear_counters(job);
  auto output_cleared = grid.barrier_arrive();

  BinKeys keys;
  if (is_worker()) {
    keys = keys_of(job, worker_index());  // early, so that loading levels overlaps with loading samples
    reader.for_each_edge([&](std::uint8_t sample, std::uint64_t index) {
      counters.count(static_cast<std::uint32_t>(index % 12) % job.walk.channels * byte_value_count + sample);
    });
    for (; !reader.empty(); reader.load()) {
      reader.for_each_unit([&](uint4 vector, std::uint32_t phase) { counters.count(vector, phase); });
    }
    counters.add_up();
  }

  grid.barrier_wait(cuda::std::move(output_cleared));
  for (Slot slot = worker_index(); slot < job.output.slots(); slot += worker_count(), keys = keys_of(job, slot)) {
    const std::uint32_t* const totals = counters.totals(keys.channel);
    std::uint32_t count = 0;
#pragma unroll 4
    for (std::uint32_t key = keys.first; key < keys.end; ++key) count += totals[job.binners[0].raw_value(key)];
    if (count != 0) job.output.add(slot, keys.channel, count);
  }
}

}  // namespace

void launch_bytes(const HistogramRequest& request, const Plan& plan, const Launch& launch) {
  launch_job(histogram_bytes, request, plan, launch);
}

}  // namespace wg::kernels::histograms

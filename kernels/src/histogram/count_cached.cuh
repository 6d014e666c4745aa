// Strategy::cached and Strategy::routed, for more bins than one block can hold.
//
// The grid works in rounds of 16 samples per thread. A sample is counted by the first of these that takes it: the
// block's cache of hot bins, the router if there is one, and a global atomic.
#pragma once

#include <cooperative_groups.h>

#include <cstdint>
#include <cuda/ptx>
#include <cuda/std/utility>

#include "histogram/hot_bins.cuh"
#include "histogram/job.cuh"
#include "histogram/router.cuh"

namespace wg::kernels::histograms {

// A round's samples fill two thirds of the outbox, which leaves the buckets room for chance.
inline constexpr std::uint32_t round_samples = 16;

// With fewer repeated nominees in a round, no bin is likely to be hot enough to fill a bucket, and the cache is
// skipped.
inline constexpr std::uint32_t repeats_worth_caching = 8;

// Other registers go to a binner that differs from thread to thread, or that has a table.
template <class Raw, class Binner, Reading How>
using CachedReader =
    Reader<Raw, How,
           How == Reading::vectors && !Binner::has_table && sizeof(Raw) >= 4 ? batch_registers : batch_registers / 2>;

template <class T, std::size_t Size, class Visit>
__device__ void for_each_index(const cuda::std::array<T, Size>& /*array*/, Visit visit) {
#pragma unroll
  for (std::size_t i = 0; i < Size; ++i) visit(i);
}

// Sorted samples that miss the cache come in whole warps of one bin, which L2 would add up one by one.
__device__ inline void add_merging_lanes(const Output& output, Slot slot, std::uint32_t channel) {
  const std::uint32_t alike = __match_any_sync(__activemask(), slot);
  if ((alike & cuda::ptx::get_sreg_lanemask_lt()) == 0) output.add(slot, channel, __popc(alike));
}

// Nominates a sample of the reader's batch, and returns to all workers whether the cache is worth looking into.
template <class AnyReader, class Binner>
__device__ bool elect_hot_bins(const AnyReader& reader, std::uint32_t batch, const Binner& binner,
                               const HotBins& hot_bins, Slot outside) {
  // Threads pick from different places in their batches, so that no pattern in the samples escapes them all. Where a
  // round has several batches, the warps take turns.
  const std::uint32_t thread = ptx::fresh_thread_index();
  const std::uint32_t warp = thread / warp_size - 1;  // among the workers
  bool repeated = false;
  if ((warp + batch) % (round_samples / AnyReader::batch_samples) == 0 && !reader.empty()) {
    const Slot nominee = binner(reader.pick(thread + warp));
    repeated = nominee != outside && hot_bins.nominate(nominee);
  }
  const std::uint32_t repeats = poll_workers(repeated);
  return repeats >= repeats_worth_caching * AnyReader::batch_samples / round_samples;
}

// Each step runs for all the samples before the next, so that their shared-memory latencies overlap.
template <class Raw, std::size_t Size, class Binner>
__device__ void count_unit(const cuda::std::array<Raw, Size>& samples, std::uint32_t channel, const Binner& binner,
                           const HotBins& hot_bins, bool caches, const Job<Binner>& job) {
  cuda::std::array<Slot, Size> slots;
  cuda::std::array<bool, Size> pending;
  for_each_index(slots, [&](auto i) {
    slots[i] = binner(samples[i]);
    pending[i] = slots[i] != job.output.slots();
  });
  if (caches) {
    cuda::std::array<bool, Size> held;
    for_each_index(slots, [&](auto i) { held[i] = hot_bins.holds(slots[i]); });
    for_each_index(slots, [&](auto i) {
      hot_bins.count_if(held[i], slots[i]);
      pending[i] &= !held[i];
    });
  }
  if (job.plan.bucket_letters > 0) {
    const Router router(job);
    cuda::std::array<Router::Ticket, Size> tickets;
    for_each_index(slots, [&](auto i) { tickets[i] = router.reserve_if(pending[i], slots[i]); });
    for_each_index(slots, [&](auto i) { pending[i] &= !router.post_if(pending[i], tickets[i]); });
  }
  bool any_pending = false;
  for_each_index(slots, [&](auto i) { any_pending |= pending[i]; });
  if (!any_pending) return;
  for_each_index(slots, [&](auto i) {
    if (!pending[i]) return;
    if (caches) {
      add_merging_lanes(job.output, slots[i], channel);
    } else {
      job.output.add(slots[i], channel, 1);
    }
  });
}

template <class Raw, class Binner, Reading How>
__global__ __launch_bounds__(block_threads, 1) void histogram_cached(const __grid_constant__ Job<Binner> job) {
  const auto grid = cooperative_groups::this_grid();
  const bool routes = job.plan.bucket_letters > 0;
  const Router router(job);

  CachedReader<Raw, Binner, How> reader(job.walk);
  clear_counters(job);
  auto output_cleared = grid.barrier_arrive();
  const Binner binner = is_worker() ? prepare_binner(job, reader) : job.binners[0];
  grid.barrier_wait(cuda::std::move(output_cleared));
  reader.for_each_edge([&](Raw sample, auto /*index*/) {
    if (const Slot slot = binner(sample); slot != job.output.slots()) job.output.add(slot, 1);
  });

  constexpr std::uint32_t round_batches = round_samples / decltype(reader)::batch_samples;
  cooperative_groups::grid_group::arrival_token letters_sent{};
  const std::uint32_t batches = reader.batches();
  for (std::uint32_t batch = 0; batch < batches; ++batch) {
    const HotBins hot_bins(shared_at<std::uint32_t>(job.plan.shared.cache), batch);
    if (is_worker()) {
      const bool caches = elect_hot_bins(reader, batch, binner, hot_bins, job.output.slots());
      reader.consume_and_load(
          [&](const auto& samples) { count_unit(samples, reader.channel(), binner, hot_bins, caches, job); });
    }

    // The grid barrier has had a whole round to complete.
    const std::uint32_t round = batch / round_batches;
    const bool last_batch = batch + 1 == batches;
    const bool ends_round = routes && ((batch + 1) % round_batches == 0 || last_batch);
    if (ends_round && round > 0) grid.barrier_wait(cuda::std::move(letters_sent));
    __syncthreads();
    hot_bins.evict(job.output, (batch + 1) % HotBins::epoch_batches == 0 || last_batch);
    if (ends_round) router.exchange(round, true);
    __syncthreads();
    if (ends_round) letters_sent = grid.barrier_arrive();
  }

  if (routes) {
    grid.barrier_wait(cuda::std::move(letters_sent));
    router.exchange((batches - 1) / round_batches + 1, false);
    __syncthreads();
    router.flush(job.output);
  }
}

}  // namespace wg::kernels::histograms

#include "gpu/cuda/kernels.hpp"

#include <algorithm>

namespace wg::gpu {
namespace {

constexpr unsigned block_size = 256;
constexpr unsigned loads_in_flight = 4;

__device__ std::uint64_t global_ns() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

/// Waits for the timer's next step, at which moment it is exact.
__device__ std::uint64_t next_tick(std::uint64_t last) {
  std::uint64_t time = global_ns();
  while (time == last) time = global_ns();
  return time;
}

template <class T, class Combine>
__device__ T over_warp(T value, Combine combine) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

__global__ void warpgauge_scan(Scan scan, Tally* total) {
  Tally tally;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < scan.count; i += stride) visit(scan, i, tally);

  const auto plus = [](auto a, auto b) { return a + b; };
  tally = {.count = over_warp(tally.count, plus),
           .poisoned = over_warp(tally.poisoned, plus),
           .first = over_warp(tally.first, [](auto a, auto b) { return a < b ? a : b; }),
           .checksum = over_warp(tally.checksum, plus),
           .sum = over_warp(tally.sum, plus)};
  if (threadIdx.x % warpSize != 0) return;
  if (tally.checksum != 0) atomicAdd(&total->checksum, tally.checksum);
  if (tally.count == 0) return;
  atomicAdd(&total->count, tally.count);
  atomicAdd(&total->poisoned, tally.poisoned);
  atomicMin(&total->first, tally.first);
  atomicAdd(&total->sum, tally.sum);
}

__global__ void warpgauge_deliver(Tally* running, Tally* result) {
  *result = *running;
  *running = {};
}

__device__ void wait_for_host(Hold hold) {
  constexpr std::uint64_t patience_ns = 10'000'000;
  unsigned seen = 0;
  std::uint64_t since = global_ns();
  while (hold.queued->gpu_gave_up == 0) {
    const std::uint64_t time = global_ns();  // before the look, so that another process's turn is no stall
    const unsigned launches = hold.queued->launches;
    if (launches >= hold.until) return;
    if (launches != seen) {
      seen = launches;
      since = time;
    } else if (time - since > patience_ns) {
      hold.queued->gpu_gave_up = 1;
    }
  }
}

}  // namespace

// A trace finds these by name. NOLINTBEGIN(misc-use-internal-linkage)

/// The filler holds zeros, so the trap only keeps the loads from being optimized away.
extern "C" __global__ void warpgauge_open(const uint4* filler, std::size_t count, Hold hold) {
  if (hold.queued != nullptr && blockIdx.x == 0 && threadIdx.x == 0) wait_for_host(hold);
  unsigned seen = 0;
#pragma unroll
  for (unsigned step = 0; step < loads_in_flight; ++step) {
    const std::size_t i = (std::size_t{blockIdx.x} * loads_in_flight + step) * block_size + threadIdx.x;
    const uint4 words = i < count ? __ldcg(filler + i) : uint4{};
    seen |= words.x | words.y | words.z | words.w;
  }
  if (seen != 0) __trap();
}

extern "C" __global__ void warpgauge_close() {}

extern "C" __global__ void warpgauge_clock(ClockReading* reading, std::uint64_t duration_ns) {
  constexpr std::uint64_t longest_tick_ns = 20'000;  // a context switch takes several times as long
  const std::uint64_t start = next_tick(global_ns());
  const long long start_cycles = clock64();
  std::uint64_t time = start, lost = 0;
  while (time - start < duration_ns) {
    const std::uint64_t next = next_tick(time);
    if (next - time > longest_tick_ns) lost += next - time;
    time = next;
  }
  *reading = {.cycles = std::uint64_t(clock64() - start_cycles), .nanoseconds = time - start, .lost_ns = lost};
}

// NOLINTEND(misc-use-internal-linkage)

void launch_scan(const Scan& scan, Tally* running, Tally* result, int multiprocessors, cudaStream_t stream) {
  const auto blocks = std::min<std::uint64_t>(scan.count / block_size + 1, 8ULL * multiprocessors);
  warpgauge_scan<<<unsigned(blocks), block_size, 0, stream>>>(scan, running);
  if (scan.kind != Scan::Kind::fill) warpgauge_deliver<<<1, 1, 0, stream>>>(running, result);
}

void launch_opening(const void* filler, std::size_t bytes, Hold hold, cudaStream_t stream) {
  const std::size_t count = bytes / sizeof(uint4);
  const auto blocks = unsigned(count / (std::size_t{block_size} * loads_in_flight) + 1);
  warpgauge_open<<<blocks, block_size, 0, stream>>>(static_cast<const uint4*>(filler), count, hold);
}

void launch_closing(cudaStream_t stream) { warpgauge_close<<<1, 1, 0, stream>>>(); }

void launch_clock(ClockReading* reading, std::uint64_t duration_ns, cudaStream_t stream) {
  warpgauge_clock<<<1, 1, 0, stream>>>(reading, duration_ns);
}

}  // namespace wg::gpu

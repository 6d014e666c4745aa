#include "gpu/cuda/burst_runner.hpp"

#include <algorithm>

#include "gpu/watcher.hpp"
#include "support/clock.hpp"

namespace wg::gpu {
namespace {

constexpr std::uint64_t clock_count_ns = 20'000;
constexpr double cap_patience_seconds = 3;
constexpr int most_held_launches = 64;  // more might fill the launch queue, and the host would wait

// The GPU switches between busy contexts about every 2 ms, so a longer spin loses time to any other.
constexpr std::uint64_t watch_ns = 3'000'000;
constexpr double watch_period = 0.5;
constexpr float interruption_ns = 100'000;

std::size_t persisting_bytes() {
  std::size_t bytes = 0;
  if (cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize) != cudaSuccess) cudaGetLastError();  // as under MIG
  return bytes;
}

void launch(const Burst& burst) {
  burst.launch();
  require(cudaGetLastError(), "the launch failed");
}

float median(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Ends the holds however the scope is left.
class Queueing {
 public:
  explicit Queueing(Queued& queued) : queued_(queued) {
    queued_.launches = 0;
    queued_.gpu_gave_up = 0;
  }
  Queueing(Queueing&&) = delete;
  ~Queueing() { queued_.launches = Queued::all; }

 private:
  Queued& queued_;
};

}  // namespace

BurstRunner::BurstRunner(cudaStream_t stream, std::unique_ptr<LaunchTimer> timer, std::unique_ptr<Monitor> monitor,
                         std::size_t l2_bytes)
    : stream_(stream),
      timer_(std::move(timer)),
      monitor_(std::move(monitor)),
      filler_bytes_(2 * l2_bytes),
      filler_(device_memory<std::byte>(filler_bytes_)),
      default_persisting_bytes_(persisting_bytes()) {
  require(cudaMemsetAsync(filler_.get(), 0, filler_bytes_, stream_));
  // Loading a kernel can wait for the GPU, which must not happen behind a hold.
  launch_opening(nullptr, 0, {}, stream_);
  launch_closing(stream_);
  launch_clock(&shared_->clock, 0, stream_);
  require(cudaDeviceSynchronize());
  timer_->collect();
}

bool BurstRunner::persists_in_l2() const { return persisting_bytes() != default_persisting_bytes_; }

void BurstRunner::queue_launches(const Burst& burst, bool one_at_a_time, bool held) {
  const Queueing queueing(shared_->queued);
  const bool cold = burst.cache == results::Cache::cold;
  const bool demote_persisting = cold && one_at_a_time && persists_in_l2();
  const int count = burst.launches + (burst.lead_in ? 1 : 0);
  for (int index = 1; index <= count; ++index) {
    const bool before_last = index == count && burst.before_last;
    if (index > 1 && (before_last || burst.before_each)) launch_closing(stream_);
    if (before_last) burst.before_last();
    if (burst.before_each) burst.before_each();
    if (one_at_a_time) require(cudaDeviceSynchronize());
    if (demote_persisting) require(cudaCtxResetPersistingL2Cache());
    // Eviction takes about as long as queueing, so the two overlap. The next launch's marker closes this one.
    const Hold hold{.queued = held && (cold || index == 1) ? &shared_->queued : nullptr,
                    .until = cold ? index + 1U : Queued::all};
    launch_opening(filler_.get(), cold ? filler_bytes_ : 0, hold, stream_);
    if (one_at_a_time) require(cudaStreamSynchronize(stream_));
    timer_->before_launch();
    launch(burst);
    timer_->after_launch();
    if (one_at_a_time) require(cudaDeviceSynchronize());
    shared_->queued.launches = static_cast<unsigned>(index);
  }
  launch_closing(stream_);
  launch_clock(&shared_->clock, clock_count_ns, stream_);
}

LaunchTimes BurstRunner::time_launches(const Burst& burst, Habits& habits) {
  // The first try may show a habit that spoils it. A stall of the host, or another process's turn on the GPU, looks
  // like one too, so those take further tries.
  for (int stalls = 0, gaps = 0;;) {
    const bool one_at_a_time = habits.uses_other_streams || (burst.cache == results::Cache::cold && persists_in_l2());
    const bool held = !one_at_a_time && !habits.waits_for_gpu && burst.launches <= most_held_launches;
    timer_->begin(burst.launches + 1);
    queue_launches(burst, one_at_a_time, held);
    require(cudaDeviceSynchronize());
    LaunchTimes times = timer_->collect();
    if (held && shared_->queued.gpu_gave_up == 0 && !habits.runs_untraced_work && shows_untraced_work(times)) {
      if (++gaps < 3) continue;
      times.disturbed = loses_time_to_others();
      habits.runs_untraced_work = !times.disturbed;
    }
    if (times.used_other_streams && !one_at_a_time && !times.disturbed) {
      habits.uses_other_streams = true;
    } else if (shared_->queued.gpu_gave_up != 0) {
      habits.waits_for_gpu = ++stalls == 2;
    } else {
      if (habits.runs_untraced_work || times.disturbed) count_untraced_work(times);
      return times;
    }
  }
}

/// Launches back to back until the clock has settled under the power cap, and finds the energy of one launch.
void BurstRunner::heat(const Burst& burst, results::Round& round) {
  constexpr double batch_seconds = 5e-3;
  const int batch = static_cast<int>(std::clamp(batch_seconds / burst.expected_seconds, 1.0, 500.0));
  const auto run_for = [&](double seconds) {
    const double start = now();
    int launches = 0;
    for (; now() - start < seconds; launches += batch) {
      for (int i = 0; i < batch; ++i) {
        if (burst.before_each) burst.before_each();
        launch(burst);
      }
      require(cudaDeviceSynchronize());
    }
    return (now() - start) / launches;
  };
  run_for(burst.heat_seconds / 4);
  Watcher watcher(*monitor_);
  const double period = run_for(burst.heat_seconds * 3 / 4);
  const Watched seen = watcher.stop();
  round.extra->gpu = seen.worst;
  if (seen.watts) round.extra->energy_j = *seen.watts * period;
  run_for(std::min(burst.heat_seconds / 8, 0.03));  // makes up for the pause while the watcher stopped
}

/// Events cannot see kernels, so a launch is taken to be empty if it is as quick as one that is known to be.
bool BurstRunner::ran_nothing(const LaunchTimes& times) {
  if (timer_->kind() != results::Timer::events) return times.ran_nothing;
  if (!empty_launch_ns_) {
    Habits none;
    empty_launch_ns_ = median(time_launches({.launch = [] {}, .launches = 15}, none).busy_ns);
  }
  constexpr float quickest_kernel_ns = 700;
  return median(times.busy_ns) < *empty_launch_ns_ + quickest_kernel_ns;
}

bool BurstRunner::loses_time_to_others() {
  launch_clock(&shared_->watch, watch_ns, stream_);
  require(cudaStreamSynchronize(stream_));
  return static_cast<float>(shared_->watch.lost_ns) > interruption_ns;
}

bool BurstRunner::other_process_is_busy(const results::Series& busy) {
  const auto [quickest, slowest] = std::ranges::minmax(busy.samples_ns);
  if (now() < alone_until_ && slowest - quickest < interruption_ns) return false;
  const bool busy_elsewhere = loses_time_to_others();
  alone_until_ = busy_elsewhere ? 0 : now() + watch_period;
  return busy_elsewhere;
}

/// NVML's clock and temperature change slowly and are slow to read.
results::GpuState BurstRunner::read_state() {
  constexpr double fresh_seconds = 0.05;
  if (now() - state_read_at_ < fresh_seconds) {
    state_.throttle = monitor_->throttle();
  } else {
    state_ = monitor_->read();
    state_read_at_ = now();
  }
  return state_;
}

Timing BurstRunner::run(const Burst& burst, Habits& habits) {
  results::Round round;
  require(cudaDeviceSynchronize());
  if (burst.heat_seconds > 0) {
    heat(burst, round);
  } else if (cap_lifts_ && state_.throttled_by(results::Throttle::sw_power_cap)) {
    cap_lifts_ = outwait_power_cap(*monitor_, cap_patience_seconds);
  }
  sleep_for(burst.idle_seconds);
  LaunchTimes times = time_launches(burst, habits);
  const ClockReading clock = shared_->clock;
  round.extra->gpu.include(read_state());

  if (times.incomplete || std::ssize(times.busy_ns) != burst.launches + (burst.lead_in ? 1 : 0)) {
    round.extra->invalid = "CUPTI lost records";
    return {.round = std::move(round)};
  }
  if (const auto known = static_cast<double>(clock.nanoseconds);
      times.clock_kernel_ns && std::abs(*times.clock_kernel_ns - known) > known / 4) {
    round.extra->invalid = "CUPTI's timestamps disagree with the GPU's own timer";
    return {.round = std::move(round)};
  }
  if (ran_nothing(times)) throw std::runtime_error("the launcher ran nothing on the GPU");
  if (burst.lead_in) {
    if (burst.idle_seconds > 0) round.extra->after_idle = times.busy_ns.front() / 1e9;
    times.busy_ns.erase(times.busy_ns.begin());
    if (!times.span_ns.empty()) times.span_ns.erase(times.span_ns.begin());
  }
  const bool same_span = times.span_ns == times.busy_ns;
  round.busy = results::Series::of(std::move(times.busy_ns));
  if (!times.span_ns.empty()) round.extra->span = results::Series::of(std::move(times.span_ns));
  if (same_span) round.extra->span->samples_ns.clear();  // they would only double the file

  bool sagged = false;
  if (clock.lost_ns == 0) {
    const double mhz = std::round(1e3 * static_cast<double>(clock.cycles) / static_cast<double>(clock.nanoseconds));
    round.extra->clock_mhz = mhz;
    // NVML's clock lags a slowdown by a tenth of a second; the counted one is good to 1%.
    sagged = mhz < 0.99 * round.extra->gpu.sm_clock_mhz.value_or(0);
    if (sagged || !round.extra->gpu.sm_clock_mhz) round.extra->gpu.sm_clock_mhz = mhz;
  }
  round.extra->gpu.other_process_busy = times.disturbed || other_process_is_busy(round.busy);
  return {.round = std::move(round), .kernels = std::move(times.kernels), .clock_sagged = sagged};
}

}  // namespace wg::gpu

#pragma once

#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"
#include "gpu/monitor.hpp"

namespace wg::gpu {

/// Runs a burst on the GPU and records the state that it ran in. docs/method.md gives the reasons.
class BurstRunner {
 public:
  BurstRunner(cudaStream_t stream, std::unique_ptr<LaunchTimer> timer, std::unique_ptr<Monitor> monitor,
              std::size_t l2_bytes);

  LaunchTimer& timer() const { return *timer_; }
  Timing run(const Burst& burst, Habits& habits);

 private:
  void heat(const Burst& burst, results::Round& round);
  LaunchTimes time_launches(const Burst& burst, Habits& habits);
  void queue_launches(const Burst& burst, bool one_at_a_time, bool held);
  bool ran_nothing(const LaunchTimes& times);
  bool loses_time_to_others();
  bool other_process_is_busy(const results::Series& busy);
  results::GpuState read_state();
  bool persists_in_l2() const;

  struct Shared {
    Queued queued;
    ClockReading clock;  // after a burst
    ClockReading watch;  // for other processes
  };

  cudaStream_t stream_;
  std::unique_ptr<LaunchTimer> timer_;
  std::unique_ptr<Monitor> monitor_;
  std::size_t filler_bytes_;
  DeviceMemory<std::byte> filler_;
  MappedMemory<Shared> shared_ = mapped_memory<Shared>();
  std::size_t default_persisting_bytes_;
  std::optional<float> empty_launch_ns_;
  results::GpuState state_;
  double state_read_at_ = 0;
  bool cap_lifts_ = true;   // some GPUs report their power cap even when idle
  double alone_until_ = 0;  // when to look for other processes again
};

}  // namespace wg::gpu

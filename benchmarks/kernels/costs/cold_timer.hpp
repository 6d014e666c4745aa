#pragma once

#include <functional>
#include <vector>

#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"

namespace wg::benchmarks {

// Times a shape's plans with a cold L2, on the default stream, with one synchronization for all of them.
class ColdTimer {
 public:
  using Step = std::function<void(std::size_t plan)>;

  ColdTimer() { gpu::require(cudaMemset(filler_.get(), 0, filler_bytes)); }

  // Each plan's microseconds. Its first launch loads its code and is not counted, and `check` follows that. Long plans
  // rest, to stay below the power cap, which needs a rough `expected_us`.
  std::vector<double> time(std::size_t plans, double expected_us, const Step& launch, const Step& check = {}) {
    timer_->begin(static_cast<int>(launches * plans));
    for (std::size_t plan = 0; plan < plans; ++plan) {
      for (std::size_t i = 0; i < launches; ++i) {
        gpu::launch_opening(filler_.get(), i == 0 ? 0 : filler_bytes, {}, nullptr);
        launch(plan);
        if (i == 0 && check) check(plan);
      }
      gpu::launch_closing(nullptr);
      if (expected_us > long_us) {
        gpu::launch_clock(clock_.get(), static_cast<std::uint64_t>(2e3 * launches * expected_us), nullptr);
      }
    }
    gpu::require(cudaDeviceSynchronize());
    const std::vector<float> busy_ns = timer_->collect().busy_ns;
    std::vector<double> microseconds(plans);
    for (std::size_t i = 0; i < launches * plans; ++i) {
      if (i % launches > 0) microseconds[i / launches] += busy_ns.at(i) / 1e3 / (launches - 1);
    }
    return microseconds;
  }

 private:
  static constexpr std::size_t launches = 3;
  static constexpr std::size_t filler_bytes = 100 << 20;
  static constexpr double long_us = 50;

  gpu::DeviceMemory<std::byte> filler_ = gpu::device_memory<std::byte>(filler_bytes);
  gpu::DeviceMemory<gpu::ClockReading> clock_ = gpu::device_memory<gpu::ClockReading>();
  std::unique_ptr<gpu::LaunchTimer> timer_ = gpu::open_cupti_timer();
};

}  // namespace wg::benchmarks

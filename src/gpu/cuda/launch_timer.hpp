#pragma once

#include <memory>

#include "gpu/activity.hpp"
#include "gpu/platform.hpp"

namespace wg::gpu {

/// Times the launches of a burst. Each is queued between an opening kernel and the next opening or closing one.
class LaunchTimer {
 public:
  virtual ~LaunchTimer() = default;

  virtual results::Timer kind() const = 0;
  virtual void pause() {}
  virtual void resume() {}
  /// Forgets earlier launches.
  virtual void begin(int launches) = 0;
  virtual void before_launch() = 0;
  virtual void after_launch() = 0;
  /// Call it once the GPU has finished.
  virtual LaunchTimes collect() = 0;
};

/// Throws Unavailable if CUPTI is absent, or taken by a profiler.
std::unique_ptr<LaunchTimer> open_cupti_timer();
/// Loads CUPTI ahead of time, from any thread.
void preload_cupti();

std::unique_ptr<LaunchTimer> open_event_timer(cudaStream_t stream);

}  // namespace wg::gpu

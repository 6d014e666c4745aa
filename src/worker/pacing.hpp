// How many launches a round has, and how long the GPU rests between them.
#pragma once

#include "gpu/platform.hpp"
#include "protocol/messages.hpp"

namespace wg::worker {

/// The mode asked for, unless the point's `longest` launch would reach the power cap by itself.
results::Mode mode_for(const protocol::Request& request, double longest);

/// The counts and pauses of a burst of launches that take `seconds` each.
gpu::Burst plan_burst(const protocol::Request& request, results::Mode mode, double seconds);

/// Keeps account of the rest that the GPU is owed. Whatever the host does meanwhile counts as rest.
class Rest {
 public:
  explicit Rest(double per_busy_second) : per_busy_second_(per_busy_second) {}

  void after(double busy_seconds);
  void wait() const;

 private:
  double per_busy_second_;
  double until_ = 0;
};

/// Spaces out the bursts of a launcher that is heavy enough to make the clock sag. Other work may fill the gaps.
class ClockGuard {
 public:
  void after(double busy_seconds, bool clock_sagged);
  void wait() const;

 private:
  bool heavy_ = false;
  double until_ = 0;
};

}  // namespace wg::worker

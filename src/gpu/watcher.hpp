#pragma once

#include <thread>

#include "gpu/monitor.hpp"

namespace wg::gpu {

struct Watched {
  results::GpuState worst;
  std::optional<double> watts;  // absent unless the energy counter stepped twice
};

/// Reads a monitor on a thread of its own, from its construction until stop().
class Watcher {
 public:
  explicit Watcher(const Monitor& monitor, double period_seconds = 2e-3);
  Watched stop();

 private:
  Watched seen_;
  std::jthread thread_;
};

}  // namespace wg::gpu

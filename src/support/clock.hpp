#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace wg {

/// Seconds on a clock that never jumps.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline void sleep_for(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

/// For saving as work goes on: does a step about once a second, or less often if it would take over a twentieth of the
/// time.
class Occasionally {
 public:
  template <class Step>
  void operator()(Step step) {
    const double start = now();
    if (start < next_) return;
    step();
    next_ = now() + std::max(1.0, 20 * (now() - start));
  }

 private:
  double next_ = now() + 1;
};

}  // namespace wg

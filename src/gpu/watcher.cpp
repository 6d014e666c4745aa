#include "gpu/watcher.hpp"

#include "support/clock.hpp"

namespace wg::gpu {

Watcher::Watcher(const Monitor& monitor, double period_seconds)
    : thread_([this, &monitor, period_seconds](const std::stop_token& stop) {
        // The counter is right only at the moment that it steps, so power is taken between its first and last steps.
        std::optional<double> last = monitor.energy();
        std::optional<double> first_joules;
        double first_time = 0;
        do {
          seen_.worst.include(monitor.read());
          sleep_for(period_seconds);
          const std::optional<double> joules = monitor.energy();
          if (!joules || joules == last) continue;
          last = joules;
          if (first_joules) {
            seen_.watts = (*joules - *first_joules) / (now() - first_time);
          } else {
            first_joules = joules;
            first_time = now();
          }
        } while (!stop.stop_requested());
      }) {}

Watched Watcher::stop() {
  thread_.request_stop();
  thread_.join();
  return seen_;
}

}  // namespace wg::gpu

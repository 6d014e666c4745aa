#include "worker/pacing.hpp"

#include <algorithm>

#include "support/clock.hpp"

namespace wg::worker {
namespace {

using results::Mode;

constexpr double longest_burst_launch = 30e-3;  // an H100 under full load reaches its power cap within 40 ms
constexpr double idle_before_ramp = 2e-3;
constexpr double heat_seconds = 0.45;  // long enough for the energy counter to step several times
constexpr double sustained_seconds = 0.1;
constexpr int most_sustained_launches = 512;

int launches_within(double budget, double seconds, int most) {
  return static_cast<int>(std::clamp(budget / std::max(seconds, 1e-9), 1.0, static_cast<double>(most)));
}

}  // namespace

Mode mode_for(const protocol::Request& request, double longest) {
  return !request.point.on_host && longest > longest_burst_launch ? Mode::sustained : request.mode;
}

gpu::Burst plan_burst(const protocol::Request& request, Mode mode, double seconds) {
  seconds = std::max(seconds, 1e-9);
  if (mode == Mode::sustained) {
    return {.launches = launches_within(sustained_seconds, seconds, most_sustained_launches),
            .expected_seconds = seconds,
            .heat_seconds = heat_seconds};
  }
  const bool finds_ramp = request.round == 0;
  return {.launches = launches_within(protocol::burst_seconds, seconds, request.launches),
          .expected_seconds = seconds,
          .lead_in = finds_ramp || seconds < protocol::burst_seconds,
          .idle_seconds = finds_ramp ? idle_before_ramp : 0};
}

void Rest::after(double busy_seconds) { until_ = std::max(until_, now()) + per_busy_second_ * busy_seconds; }

void Rest::wait() const { sleep_for(until_ - now()); }

}  // namespace wg::worker

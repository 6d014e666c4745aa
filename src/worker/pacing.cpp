#include "worker/pacing.hpp"

#include <algorithm>

#include "support/clock.hpp"

namespace wg::worker {
namespace {

using results::Mode;

constexpr double longest_burst_launch = 30e-3;  // an H100 under full load reaches its power cap within 40 ms
// Heavy load makes the clock sag, and an H100 answers a few milliseconds of that by running up to 3% fast for the next
// quarter of a second. Short bursts do not set this off.
constexpr double usual_burst_seconds = 1e-3;
constexpr int usual_least_launches = 4;
constexpr double idle_before_ramp = 1e-3;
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
  const int least = launches_within(protocol::burst_seconds, seconds, std::min(request.launches, usual_least_launches));
  const double usual = request.point.on_host ? protocol::burst_seconds : usual_burst_seconds;
  return {.launches = std::max(least, launches_within(usual, seconds, request.launches)),
          .expected_seconds = seconds,
          .lead_in = finds_ramp || seconds < protocol::burst_seconds,
          .idle_seconds = finds_ramp ? idle_before_ramp : 0};
}

void Rest::after(double busy_seconds) { until_ = std::max(until_, now()) + per_busy_second_ * busy_seconds; }

void Rest::wait() const { sleep_for(until_ - now()); }

void ClockGuard::after(double busy_seconds, bool clock_sagged) {
  constexpr double gap_per_busy_second = 7;
  constexpr double longest_gap = 12e-3;  // longer launches move the clock whatever the gap
  heavy_ |= clock_sagged;
  if (heavy_) until_ = now() + std::min(gap_per_busy_second * busy_seconds, longest_gap);
}

void ClockGuard::wait() const { sleep_for(until_ - now()); }

}  // namespace wg::worker

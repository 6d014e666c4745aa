#include "driver/stopping.hpp"

#include <algorithm>
#include <cmath>

#include "results/summary.hpp"
#include "stats/student.hpp"

namespace wg::driver {
namespace {

/// An interval narrower than this, in seconds either way, would only resolve the timer's own offsets.
double finest_useful(results::Timer timer) {
  if (timer == results::Timer::cupti) return 30e-9;
  return timer == results::Timer::events ? 100e-9 : 0;
}

}  // namespace

bool is_precise(const results::Case& measured, double precision) {
  const auto rounds = valid_rounds(measured);
  const auto count = static_cast<double>(rounds.size());
  if (count < 2) return false;
  const double mean = time_of(measured).value_or(0);
  double squares = 0;
  for (const results::Round* round : rounds) squares += (round->busy.mean - mean) * (round->busy.mean - mean);
  const double half_width = stats::t_quantile(0.975, count - 1) * std::sqrt(squares / (count - 1) / count);
  return half_width <= std::max(precision * mean, finest_useful(measured.timer));
}

bool wants_round(const Sampler& sampler, const Stopping& stopping, double elapsed) {
  if (!sampler.active()) return false;
  const auto live = sampler.live();
  return live.empty() || std::ranges::any_of(live, [&](const results::Case* measured) {
           const auto valid = std::ssize(valid_rounds(*measured));
           if (valid < stopping.min_rounds) return true;
           return valid < stopping.max_rounds && elapsed < stopping.max_seconds &&
                  !is_precise(*measured, stopping.precision);
         });
}

}  // namespace wg::driver

#include "tune/decision.hpp"

#include <cmath>

#include "support/text.hpp"
#include "support/units.hpp"
#include "tune/space.hpp"

namespace wg::tune {
namespace {

using verdict::Row;

std::optional<Overall> overall(const std::vector<Row>& rows, std::optional<verdict::Change> Row::* quantity) {
  double sum = 0, squares = 0;
  for (const Row& row : rows) {
    if (!(row.*quantity)) return std::nullopt;
    const stats::Estimate& log_ratio = (row.*quantity)->log_ratio;
    sum += log_ratio.value;
    squares += std::pow(stats::half_width(log_ratio.variance), 2);
  }
  const auto count = static_cast<double>(rows.size());
  const double mean = sum / count, half_width = std::sqrt(squares) / count;
  return Overall{std::expm1(mean), std::expm1(mean - half_width), std::expm1(mean + half_width)};
}

}  // namespace

void decide(Tuning& tuning, const verdict::Comparison& comparison) {
  tuning.busy = overall(comparison.rows, &Row::busy);
  tuning.span = overall(comparison.rows, &Row::span);
  tuning.parameters = tuning.baseline;
  tuning.outcome = Outcome::no_gain;
  const std::string challenger = spell(tuning.challenger);
  std::vector<std::string> slowed;
  for (const Row& row : comparison.rows) {
    if (!row.busy) {
      if (row.verdict == verdict::Verdict::invalid) tuning.outcome = Outcome::unmeasured;
      tuning.reason = text::format("{} was not confirmed: {}", challenger, row.reason);
      return;
    }
    tuning.workloads.push_back({.axes = row.name.axes,
                                .baseline_time = row.busy->old_value,
                                .time = row.busy->new_value,
                                .change = row.busy->fraction(),
                                .span_change = row.span ? std::optional(row.span->fraction()) : std::nullopt,
                                .verdict = row.verdict});
    if (row.verdict == verdict::Verdict::slow) slowed.push_back(spell(row.name.axes));
  }

  if (tuning.busy->high >= 0 || tuning.busy->change > -comparison.rules.margin) {
    tuning.reason = text::format("The best, {}, shows no sure gain of {} on fresh rounds", challenger,
                                 units::percent(comparison.rules.margin, 1));
  } else if (tuning.span && tuning.span->low > 0) {
    tuning.reason = text::format("{} is busy for less time, but its gaps make the span {} longer", challenger,
                                 units::percent(tuning.span->change, 1));
  } else {
    tuning.parameters = tuning.challenger;
    tuning.outcome = slowed.empty() ? Outcome::tuned : Outcome::trade_off;
    if (!slowed.empty())
      tuning.reason = text::format("It slows {}; --per AXIS tunes workloads apart", text::join(slowed, " and "));
  }
}

}  // namespace wg::tune

#include "stats/nested.hpp"

#include <algorithm>

namespace wg::stats {
namespace {

/// What the assumed offset counts for against the suite's evidence, in degrees of freedom.
constexpr double assumption_freedom = 2;
/// What the suite's offset counts for in one case. Offsets differ between cases and move together within a process,
/// so a large suite is worth far less than its number of cases suggests.
constexpr double pool_freedom = 6;
constexpr double most_borrowed_freedom = 20;
/// A case's variance counts towards the suite's up to this multiple of what is expected of it.
constexpr double outlier_ratio = 6;
constexpr double least_offset_scale = 1.0 / 16;

double square(double x) { return x * x; }

/// Calls `visit(observations, their mean)` for each process.
template <class Visit>
void for_each_process(std::span<const Observation> rest, Visit visit) {
  while (!rest.empty()) {
    std::size_t count = 0;
    double sum = 0;
    for (; count < rest.size() && rest[count].process == rest.front().process; ++count) sum += rest[count].value;
    visit(rest.first(count), sum / static_cast<double>(count));
    rest = rest.subspan(count);
  }
}

/// The suite's offset variance as a multiple of the assumed one, by iterated weighted least squares.
double offset_scale(std::span<const Spread> suite) {
  constexpr int most_steps = 30;
  constexpr double settled = 0.01;
  double scale = 1;
  for (int step = 0; step < most_steps; ++step) {
    double weights = assumption_freedom;
    double sum = assumption_freedom;
    for (const Spread& spread : suite) {
      const double offset = scale * spread.assumed_offset;
      const double expected = offset + spread.within.value;
      const double weight = (spread.processes - 1) * square(offset / expected);
      const double excess = std::min(spread.between, outlier_ratio * expected) - spread.within.value;
      weights += weight;
      sum += weight * excess / spread.assumed_offset;
    }
    const double previous = scale;
    scale = std::max(least_offset_scale, sum / weights);
    if (std::abs(scale - previous) < settled * previous) break;
  }
  return scale;
}

/// Blends what a case's own processes show with what the suite expects. A case that varies more than expected is
/// believed, and then borrows little.
Variance moderated(const Spread& spread, double scale) {
  const Variance expected = spread.within + Variance{.value = scale * spread.assumed_offset, .freedom = pool_freedom};
  const double own = spread.processes - 1;
  const double borrowed = std::min(expected.freedom, most_borrowed_freedom);
  if (spread.between > expected.value) {
    return {.value = spread.between, .freedom = own + borrowed * square(expected.value / spread.between)};
  }
  return {.value = (own * spread.between + borrowed * expected.value) / (own + borrowed), .freedom = own + borrowed};
}

}  // namespace

double nested_mean(std::span<const Observation> observations) {
  double sum = 0;
  int processes = 0;
  for_each_process(observations, [&](std::span<const Observation> /*rounds*/, double mean) {
    sum += mean;
    ++processes;
  });
  return sum / processes;
}

Spread spread_of(std::span<const Observation> observations) {
  const double overall = nested_mean(observations);
  Spread spread;
  Variance least;
  double inverse_counts = 0;
  for_each_process(observations, [&](std::span<const Observation> rounds, double mean) {
    ++spread.processes;
    spread.between += square(mean - overall);
    inverse_counts += 1 / static_cast<double>(rounds.size());
    for (const Observation& round : rounds) {
      spread.rounds += square(round.value - mean);
      least = least + round.least;
    }
  });
  const auto count = static_cast<double>(observations.size());
  const double freedom = count - spread.processes;
  Variance rounds = least / count;
  if (freedom > 0) rounds = {.value = std::max(rounds.value, spread.rounds / freedom), .freedom = freedom};
  spread.between /= std::max(1, spread.processes - 1);
  spread.rounds = rounds.value;
  spread.within = rounds / (spread.processes / inverse_counts);
  return spread;
}

std::vector<Variance> variances_of_means(std::span<const Spread> suite) {
  const double scale = offset_scale(suite);
  std::vector<Variance> variances;
  variances.reserve(suite.size());
  for (const Spread& spread : suite) {
    variances.push_back(spread.processes > 1
                            ? moderated(spread, scale) / spread.processes
                            : spread.within + Variance{.value = std::max(1.0, scale) * spread.assumed_offset});
  }
  return variances;
}

}  // namespace wg::stats

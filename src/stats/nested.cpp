#include "stats/nested.hpp"

#include <algorithm>

namespace wg::stats {
namespace {

/// What the assumed offset counts for against the suite's evidence, in degrees of freedom.
constexpr double assumption_freedom = 2;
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

/// What the suite's offset counts for in one case. Offsets differ between cases and move together within a process,
/// so a large suite is worth far less than its size suggests, and less still once it has outgrown the assumption.
double pool_freedom(double scale) { return 2 + 5 / std::max(1.0, scale); }

/// Blends what a case's own processes show with what the suite expects. A case that varies more than expected is
/// believed, and then borrows little.
Variance moderated(const Spread& spread, double scale) {
  const Variance expected =
      spread.within + Variance{.value = scale * spread.assumed_offset, .freedom = pool_freedom(scale)};
  const double own = spread.processes - 1;
  const double borrowed = std::min(expected.freedom, most_borrowed_freedom);
  if (spread.between > expected.value) {
    return {.value = spread.between, .freedom = own + borrowed * expected.value / spread.between};
  }
  return {.value = (own * spread.between + borrowed * expected.value) / (own + borrowed), .freedom = own + borrowed};
}

/// The variance of the mean of `count` unit rounds, each of which has this correlation with the one before.
double variance_of_correlated_mean(double correlation, double count) {
  const double ends = 2 * correlation * (1 - std::pow(correlation, count)) / (count * square(1 - correlation));
  return ((1 + correlation) / (1 - correlation) - ends) / count;
}

/// The correlation of successive rounds in the cases that have one process, from von Neumann's ratio.
double drift_of(std::span<const Spread> suite) {
  constexpr double convincing_freedom = 50;  // fewer rounds often seem to drift by chance
  constexpr double most = 0.8;
  double steps = 0, squares = 0, freedom = 0, cases = 0;
  for (const Spread& spread : suite) {
    if (spread.processes > 1 || spread.count < 3) continue;
    steps += spread.steps;
    squares += spread.squares;
    freedom += spread.count - 1;
    ++cases;
  }
  if (squares <= 0) return 0;
  const double ratio = steps / squares - 0.3 / std::sqrt(freedom);  // leans towards drift, which costs more to miss
  const double count = freedom / cases + 1;
  const auto expected_ratio = [&](double correlation) {
    return (1 - correlation) * (count - 1) / count / (1 - variance_of_correlated_mean(correlation, count));
  };
  double correlation = 0;
  while (correlation < most && expected_ratio(correlation + 0.01) > ratio) correlation += 0.01;
  return correlation * std::min(1.0, freedom / convincing_freedom);
}

/// A case measured in one process, whose offset can only be assumed.
Variance lone(const Spread& spread, double scale, double drift) {
  Variance within = spread.within;
  if (spread.count > 1 && drift > 0) {
    const double share = variance_of_correlated_mean(drift, spread.count);
    within.value *= share * (spread.count - 1) / (1 - share);
    within.freedom *= (1 - square(drift)) / (1 + square(drift));
  }
  const Variance offset{.value = std::max(1.0, scale) * spread.assumed_offset};
  // A few rounds that agree by luck would leave the offset dominant, and with it its certainty.
  const Variance unlucky{.value = within.value * (1 + 10 / within.freedom), .freedom = within.freedom};
  return {.value = within.value + offset.value, .freedom = (unlucky + offset).freedom};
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
  Spread spread{.count = static_cast<int>(observations.size())};
  Variance least;
  double inverse_counts = 0;
  for_each_process(observations, [&](std::span<const Observation> rounds, double mean) {
    ++spread.processes;
    spread.between += square(mean - overall);
    inverse_counts += 1 / static_cast<double>(rounds.size());
    for (const Observation& round : rounds) {
      spread.squares += square(round.value - mean);
      if (&round != rounds.data()) spread.steps += square(round.value - (&round)[-1].value) / 2;
      least = least + round.least;
    }
  });
  const double count = spread.count;
  const double freedom = count - spread.processes;
  Variance rounds = least / count;
  if (freedom > 0) rounds = {.value = std::max(rounds.value, spread.squares / freedom), .freedom = freedom};
  spread.between /= std::max(1, spread.processes - 1);
  spread.rounds = rounds.value;
  spread.within = rounds / (spread.processes / inverse_counts);
  return spread;
}

std::vector<Variance> variances_of_means(std::span<const Spread> suite) {
  const double scale = offset_scale(suite);
  const double drift = drift_of(suite);
  std::vector<Variance> variances;
  variances.reserve(suite.size());
  for (const Spread& spread : suite) {
    variances.push_back(spread.processes > 1 ? moderated(spread, scale) / spread.processes
                                             : lone(spread, scale, drift));
  }
  return variances;
}

}  // namespace wg::stats

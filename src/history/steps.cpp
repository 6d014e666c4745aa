// Too many splits are proposed first. The least convincing is then dropped, and the noise estimated again, until all
// that remain stand out from noise with the autocorrelation that is left.
#include "history/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "history/spikes.hpp"
#include "stats/student.hpp"

namespace wg::history {
namespace {

constexpr int shortest_level = 3;

double square(double x) { return x * x; }

struct Split {
  int at = 0;
  double gain = 0;  // the fall in the sum of squares
};

/// A series with running sums, so that any stretch [first, end) is summed up in constant time.
class Sums {
 public:
  explicit Sums(std::vector<double> values) : values_(std::move(values)), running_(1) {
    double previous = 0;
    for (const double value : values_) {
      const Running last = running_.back();
      running_.push_back({last.sum + value, last.squares + value * value, last.products + value * previous});
      previous = value;
    }
  }

  int size() const { return static_cast<int>(values_.size()); }
  double operator[](int index) const { return values_[static_cast<std::size_t>(index)]; }
  double sum(int first, int end) const { return before(end).sum - before(first).sum; }
  double mean(int first, int end) const { return sum(first, end) / (end - first); }

  /// The sum of squares about the stretch's mean.
  double squares(int first, int end) const {
    return before(end).squares - before(first).squares - sum(first, end) * mean(first, end);
  }
  /// The same of the products of neighbours.
  double products(int first, int end) const {
    const double level = mean(first, end);
    return before(end).products - before(first + 1).products - level * (sum(first, end - 1) + sum(first + 1, end)) +
           (end - first - 1) * level * level;
  }

  Split best_split(int first, int end) const {
    const double level = mean(first, end);
    Split best;
    for (int at = first + shortest_level; at <= end - shortest_level; ++at) {
      const double left = at - first, right = end - at;
      const double gain = square(sum(first, at) - left * level) * (left + right) / (left * right);
      if (gain >= best.gain) best = {.at = at, .gain = gain};
    }
    return best;
  }

 private:
  struct Running {
    double sum = 0, squares = 0, products = 0;
  };
  const Running& before(int index) const { return running_[static_cast<std::size_t>(index)]; }

  std::vector<double> values_;
  std::vector<Running> running_;
};

/// Level `k` is the stretch [edges[k], edges[k + 1]).
using Edges = std::vector<int>;

/// Looks in overlapping windows of every scale, since a short level hides in a long stretch.
Split best_split_at_any_scale(const Sums& series, int first, int end) {
  Split best = series.best_split(first, end);
  for (int width = (end - first) / 2; width >= 4 * shortest_level; width /= 2) {
    for (int start = first; start + width / 2 < end; start += width / 2) {
      const Split split = series.best_split(start, std::min(start + width, end));
      if (split.gain > best.gain) best = split;
    }
  }
  return best;
}

Edges propose(const Sums& series, double least_gain) {
  Edges edges{0}, ends{series.size()};
  while (!ends.empty()) {
    const Split split = best_split_at_any_scale(series, edges.back(), ends.back());
    if (split.gain > least_gain) {
      ends.push_back(split.at);
    } else {
      edges.push_back(ends.back());
      ends.pop_back();
    }
  }
  return edges;
}

/// First-order autoregressive noise.
struct Noise {
  stats::Variance variance;
  double correlation = 0;  // of neighbours

  /// The variance of a mean of `count` neighbours.
  double of_mean(int count) const {
    const double rho = correlation, n = count;
    return variance.value / n * ((1 + rho) / (1 - rho) - 2 * rho * (1 - std::pow(rho, n)) / (n * square(1 - rho)));
  }
};

Noise noise_about(const Sums& series, const Edges& edges) {
  constexpr double least_variance = 1e-12, most_correlation = 0.95;
  double squares = 0, products = 0;
  for (std::size_t k = 0; k + 1 < edges.size(); ++k) {
    squares += series.squares(edges[k], edges[k + 1]);
    products += series.products(edges[k], edges[k + 1]);
  }
  const auto levels = static_cast<double>(edges.size() - 1);
  const double freedom = std::max(1.0, series.size() - levels);
  const double variance = std::max(least_variance, squares / freedom);
  // Each fitted level, and the search for its edge, takes some of the correlation with it.
  const double seen = products / (variance * freedom);
  const double correlation = seen + (1 + 3 * std::max(0.0, seen)) * levels / (series.size() + 20);
  return {.variance = {.value = variance, .freedom = freedom},
          .correlation = std::clamp(correlation, 0.0, most_correlation)};
}

double height(const Sums& series, const Edges& edges, std::size_t k) {
  return series.mean(edges[k], edges[k + 1]) - series.mean(edges[k - 1], edges[k]);
}

double t_value(const Sums& series, const Edges& edges, std::size_t k, const Noise& noise) {
  return std::abs(height(series, edges, k)) /
         std::sqrt(noise.of_mean(edges[k] - edges[k - 1]) + noise.of_mean(edges[k + 1] - edges[k]));
}

/// Allows for every place that the step could have had, and where there are others, for theirs.
double chance_of(double t, const Sums& series, const Edges& edges, const Noise& noise) {
  constexpr double places_of_neighbours = 30;
  const double places = (series.size() - 2 * shortest_level + 1) * (edges.size() > 3 ? places_of_neighbours : 1);
  return 2 * stats::t_upper_tail(t, noise.variance.freedom) * places;
}

void prune(const Sums& series, Edges& edges, double least_height, double risk) {
  while (edges.size() > 2) {
    const Noise noise = noise_about(series, edges);
    std::size_t weakest = 0;
    double least_t = 0;
    for (std::size_t k = 1; k + 1 < edges.size(); ++k) {
      const double t = std::abs(height(series, edges, k)) < least_height ? 0 : t_value(series, edges, k, noise);
      if (weakest == 0 || t < least_t) weakest = k, least_t = t;
    }
    if (chance_of(least_t, series, edges, noise) <= risk) return;
    edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(weakest));
    for (const std::size_t k : {weakest - 1, weakest}) {
      if (k > 0 && k + 1 < edges.size()) edges[k] = series.best_split(edges[k - 1], edges[k + 1]).at;
    }
  }
}

/// The probability of each place for edge `k`, from the first that leaves a whole level before it, summed up.
std::vector<double> cumulative_odds(const Sums& series, const Edges& edges, std::size_t k, const Noise& noise) {
  const double old = series.mean(edges[k - 1], edges[k]), now = series.mean(edges[k], edges[k + 1]);
  const double rho = noise.correlation;
  const auto surprise = [&](int index, double level, double previous_level) {
    return square(series[index] - level - rho * (series[index - 1] - previous_level)) /
           (2 * noise.variance.value * (1 - rho * rho));
  };
  std::vector<double> odds;
  double passed = 0;  // what the values before `at` cost at the old level, beyond their cost at the new
  for (int at = edges[k - 1] + shortest_level; at <= edges[k + 1] - shortest_level; ++at) {
    odds.push_back(-(passed + surprise(at, now, old) - surprise(at, now, now)));
    passed += surprise(at, old, old) - surprise(at, now, now);
  }
  const double best = std::ranges::max(odds);
  for (double& each : odds) each = std::exp(each - best);
  std::partial_sum(odds.begin(), odds.end(), odds.begin());
  return odds;
}

}  // namespace

Levels find_levels(std::span<const double> values, double least_height, double risk) {
  constexpr double proposal_t = 3.5;
  const std::vector<int> kept = without_spikes(values);
  const double origin = values.front();  // taken out, to keep the running sums precise
  std::vector<double> calm(kept.size());
  std::ranges::transform(kept, calm.begin(),
                         [&](int index) { return values[static_cast<std::size_t>(index)] - origin; });
  const double least_gain = square(proposal_t * local_noise(calm));
  const Sums series(std::move(calm));

  Edges edges = propose(series, least_gain);
  prune(series, edges, least_height, risk);
  const Noise noise = noise_about(series, edges);
  Levels levels{.noise = noise.variance, .settled = kept.back() + 1};
  for (std::size_t k = 1; k + 1 < edges.size(); ++k) {
    const double chance = chance_of(t_value(series, edges, k, noise), series, edges, noise);
    const std::vector<double> odds = cumulative_odds(series, edges, k, noise);
    const auto quantile = [&](double share) {
      return static_cast<std::size_t>(std::ranges::lower_bound(odds, share * odds.back()) - odds.begin() +
                                      edges[k - 1] + shortest_level);
    };
    levels.steps.push_back({.at = kept[quantile(0.5)],
                            .last_before = kept[quantile(0.02) - 1],
                            .first_after = kept[quantile(0.98)],
                            .chance = chance});
    edges[k] = static_cast<int>(quantile(0.5));
  }
  for (std::size_t k = 0; k + 1 < edges.size(); ++k)
    levels.means.push_back(origin + series.mean(edges[k], edges[k + 1]));
  return levels;
}

}  // namespace wg::history

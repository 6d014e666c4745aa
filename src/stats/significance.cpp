#include "stats/significance.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "stats/student.hpp"

namespace wg::stats {
namespace {

/// The 97.5% quantile, interpolated in 1 / freedom, where it is nearly straight. The error is under 0.1%.
double quantile_975(double freedom) {
  constexpr std::size_t steps = 64;
  static const auto table = [] {
    std::array<double, steps + 1> quantiles{t_quantile(0.975, Variance{}.freedom)};
    for (std::size_t i = 1; i <= steps; ++i) quantiles.at(i) = t_quantile(0.975, steps / static_cast<double>(i));
    return quantiles;
  }();
  const double position = steps / std::max(1.0, freedom);
  const std::size_t below = std::min(static_cast<std::size_t>(position), steps - 1);
  return std::lerp(table.at(below), table.at(below + 1), position - static_cast<double>(below));
}

}  // namespace

double half_width(Variance variance) { return quantile_975(variance.freedom) * variance.deviation(); }

std::vector<bool> significant(std::span<const Estimate> suite, Risk risk) {
  constexpr double least_candidate = 1.6;  // standard errors; nearer zero, a tail holds over 5%
  constexpr double certain = 1e9;
  constexpr double normal_from = 1e5;  // degrees of freedom

  // Each candidate's tail probability as a share of the risk allowed in its direction.
  std::vector<std::pair<double, std::size_t>> candidates;
  for (std::size_t index = 0; index < suite.size(); ++index) {
    const auto& [value, variance] = suite[index];
    if (std::abs(value) <= least_candidate * variance.deviation()) continue;
    const double t = std::min(std::abs(value) / variance.deviation(), certain);
    const double tail = t_upper_tail(t, variance.freedom < normal_from ? variance.freedom : Variance{}.freedom);
    candidates.emplace_back(tail / (value > 0 ? risk.above : risk.below), index);
  }
  std::ranges::sort(candidates);

  std::vector<bool> found(suite.size());
  auto remaining = static_cast<double>(suite.size());
  for (const auto& [share, index] : candidates) {
    if (share * remaining-- > 1) break;
    found[index] = true;
  }
  return found;
}

}  // namespace wg::stats

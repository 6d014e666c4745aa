// Splits a series into levels. The noise about them may have spikes, and be autocorrelated.
#pragma once

#include <span>
#include <vector>

#include "stats/variance.hpp"

namespace wg::history {

/// Indices are those of the series.
struct Step {
  int at = 0;           // the likeliest first value of the new level
  int last_before = 0;  // with 95% probability, the step comes after this value
  int first_after = 0;  // and no later than this one
  double chance = 0;    // that noise alone makes such a step anywhere in the series, at most
};

struct Levels {
  std::vector<Step> steps;
  std::vector<double> means;  // one more than there are steps
  stats::Variance noise;      // of single values about their level, spikes apart
  int settled = 0;            // the values from this index on look like spikes, but may be the start of a step
};

/// The most `chance` that a step may have, in a series looked at alone.
inline constexpr double step_risk = 0.003;

/// `values` is not empty. Steps lower than `least_height` are ignored.
Levels find_levels(std::span<const double> values, double least_height, double risk = step_risk);

}  // namespace wg::history

// The figures that follow from a case's valid rounds.
#pragma once

#include <optional>
#include <vector>

#include "results/model.hpp"

namespace wg::results {

std::vector<const Round*> valid_rounds(const Case& measured);

/// Each round weighs the same, whatever its number of launches: rounds are the unit that varies.
struct Summary {
  double value = 0;  // mean busy time, or the mean in the case's unit
  std::optional<double> span;
  int rounds = 0;
  std::int64_t launches = 0;               // 0 where unknown
  std::optional<double> noise;             // relative standard deviation of single launches
  std::optional<double> placement_spread;  // the same of round means, less what noise explains
  double best_placement = 0;               // the best round's mean
  std::optional<double> ramp;              // seconds that the first launch after idling takes longer
  bool ramp_flagged = false;               // by over 5%, and beyond noise
  std::optional<double> clock_mhz;
  std::optional<double> energy_j;
};

/// Absent unless the case is `ok`.
std::optional<Summary> summarize(const Case& measured);

/// The mean busy time of a case that is `ok` and measured in seconds.
std::optional<double> time_of(const Case& measured);

}  // namespace wg::results

// Intervals, and tests that are corrected for the size of a suite.
#pragma once

#include <span>
#include <vector>

#include "stats/variance.hpp"

namespace wg::stats {

struct Estimate {
  double value = 0;
  Variance variance;
};

/// Half the width of the 95% interval.
double half_width(Variance variance);

/// The chance that any unchanged case of a suite is called significant, by direction.
struct Risk {
  double above = 0;
  double below = 0;
};

/// Which estimates differ from zero, by Holm's step-down procedure.
std::vector<bool> significant(std::span<const Estimate> suite, Risk risk);

}  // namespace wg::stats

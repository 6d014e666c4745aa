// Means of rounds that are nested in processes. Each process has an offset of its own, which more rounds do not
// average away and a few processes cannot measure well, so it is estimated from the whole suite.
#pragma once

#include <span>
#include <vector>

#include "stats/variance.hpp"

namespace wg::stats {

struct Observation {
  int process = 0;
  double value = 0;
  Variance least;  // what the spread of its own launches explains
};

/// The mean of the processes' means. There is at least one observation, and they are sorted by process, then time.
double nested_mean(std::span<const Observation> observations);

/// How the mean of one process varies.
struct Spread {
  int processes = 0;
  int count = 0;              // of rounds
  double between = 0;         // as seen among the processes; 0 with one
  double rounds = 0;          // the variance of single rounds
  double squares = 0;         // of the rounds about their process's mean
  double steps = 0;           // the same as seen from one round to the next; less where they drift
  Variance within;            // the part that the variance of rounds explains
  double assumed_offset = 0;  // the variance of the offset, until the suite shows otherwise; above 0
};

/// Leaves `assumed_offset` to the caller.
Spread spread_of(std::span<const Observation> observations);

/// The variance of each case's nested mean.
std::vector<Variance> variances_of_means(std::span<const Spread> suite);

}  // namespace wg::stats

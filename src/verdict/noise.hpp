// What is assumed of each timer's noise, and a case's rounds in the form that the statistics take.
#pragma once

#include <span>
#include <vector>

#include "results/model.hpp"
#include "stats/nested.hpp"

namespace wg::verdict {

enum class Quantity { busy, span };

/// Appends the valid rounds that have `quantity`, sorted by process, with processes numbered after those of `all`.
void add_observations(const results::Case& measured, Quantity quantity, std::vector<stats::Observation>& all);

/// Divides the observations by their nested mean, and returns that mean. A mean of 0 leaves them as they are.
double normalize(std::span<stats::Observation> observations);

/// The relative variance assumed between processes that measure `value`. `round_variance` is relative too.
double assumed_offset(const results::Case& measured, double value, double round_variance);

/// What the gaps between a launcher's kernels add to that for its span.
double assumed_gap_offset(double busy, double span);

/// The relative variance assumed between the results of two cards of one model.
inline constexpr double card_variance = 0.005 * 0.005;

/// In seconds. A change that is smaller says more about the timer than about the code.
double resolution(results::Timer timer);

}  // namespace wg::verdict

// What is assumed of each timer's noise, and a case's rounds in the form that the statistics take.
#pragma once

#include <span>
#include <vector>

#include "results/model.hpp"
#include "stats/nested.hpp"
#include "verdict/measurement.hpp"

namespace wg::verdict {

enum class Quantity { busy, span };

/// The valid rounds that have `quantity`, sorted by process.
std::vector<stats::Observation> observations_of(const results::Case& measured, Quantity quantity);

/// Divides the observations by their nested mean, and returns that mean. A mean of 0 leaves them as they are.
double normalize(std::span<stats::Observation> observations);

/// The relative variance assumed between processes that measure a case. `round_variance` is relative too.
double assumed_offset(const Measurement& measured, Quantity quantity, double round_variance);

/// The relative variance assumed between the results of two cards of one model.
inline constexpr double card_variance = 0.005 * 0.005;

/// In seconds. A change that is smaller says more about the timer than about the code.
double resolution(results::Timer timer);

}  // namespace wg::verdict

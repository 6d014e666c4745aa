// The steps of a whole history, gathered by the commits at which they happened.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/model.hpp"
#include "stats/variance.hpp"

namespace wg::history {

inline constexpr double default_least_change = 0.005;

/// Where a step lies. Each is an index into History::runs.
struct Place {
  std::uint32_t last_before = 0;  // with 95% probability, the step comes after this run
  std::uint32_t likeliest = 0;    // the first run at the new level
  std::uint32_t first_after = 0;  // and no later than this one
};

struct CaseStep {
  std::size_t trend = 0;
  Place place;
  double before = 0, after = 0;  // the levels, in the trend's unit
  double change = 0;             // +0.05 is 5% slower
  std::optional<bool> code_changed;
};

/// Steps on one device that can all have had one cause.
struct Change {
  Place place;                           // that of the best-placed step
  std::vector<std::string> differences;  // in the setting, across that place: "driver: 570.1 → 580.6"
  std::vector<CaseStep> steps;           // the largest first
};

/// What one trend comes to.
struct Course {
  std::vector<CaseStep> steps;
  std::optional<double> level;        // the present one; absent if the case was never measured
  stats::Variance noise;              // of the logarithm of one run's figure
  std::optional<double> unconfirmed;  // the change of the latest run, if it has left the level too lately to be a step
};

struct Findings {
  std::vector<Course> courses;  // one for each trend
  std::vector<Change> changes;  // the latest first
};

Findings analyze(const History& history, double least_change = default_least_change);

}  // namespace wg::history

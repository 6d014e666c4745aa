// What a whole comparison comes to.
#pragma once

#include <optional>
#include <vector>

#include "verdict/comparison.hpp"

namespace wg::verdict {

/// The verdicts that occur, with their counts, in the order of Verdict.
std::vector<std::pair<Verdict, int>> counts(const Comparison& comparison);

/// The geometric mean of the changes, as a fraction. Absent if no case could be compared.
std::optional<double> geomean_change(const Comparison& comparison);

/// The rows by verdict, and within a verdict the largest change first.
std::vector<const Row*> worst_first(const Comparison& comparison);

/// A region of the suite that holds most of the rows with one verdict.
struct Gathering {
  results::Labels where;  // axis values; "benchmark" and "variant" count as axes
  int inside = 0;         // rows with the verdict in the region
  int outside = 0;
  int region = 0;  // all compared rows in the region
};

/// Absent if the rows are too few or too scattered.
std::optional<Gathering> gathering(const Comparison& comparison, Verdict verdict);

}  // namespace wg::verdict

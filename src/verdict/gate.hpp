// The one gate, for every kind of baselines file and every source of numbers.
#pragma once

#include <functional>

#include "verdict/comparison.hpp"

namespace wg::verdict {

struct Gate {
  /// Measures the open points in fresh processes.
  std::function<Side(const OpenPoints& open)> measure;
  std::function<Comparison(const Side& measured)> judge;
};

/// Measures, judges, and measures again each case that is or may be slow. The second measurement then stands alone:
/// whatever disturbed the first must not count.
Comparison pass_through(const Gate& gate);

/// Makes a case invalid if all its rounds are.
void require_valid_round(results::Case& measured);

/// Marks the rounds that break `policy` as invalid, and the case too if none is left.
void enforce(const results::Policy& policy, results::Case& measured);

}  // namespace wg::verdict

// Judges two builds whose rounds were taken side by side, looking at the evidence as it grows.
#pragma once

#include <functional>

#include "results/model.hpp"
#include "verdict/comparison.hpp"

namespace wg::verdict {

/// A round's process number is that of its pair of processes, and the n-th valid rounds of a pair belong together.
struct PairedRuns {
  results::Run old, now;
};

/// Like `compare`, but on the differences within pairs, from which whatever drifts has cancelled.
Comparison compare_paired(const PairedRuns& runs, const Rules& rules);

/// What is measured before each look. A round costs less than a process, so more rounds come first.
struct Look {
  bool fresh_processes = false;
  int rounds = 0;  // further ones in each process
};
inline constexpr std::array<Look, 5> looks{{{true, 2}, {false, 2}, {false, 4}, {false, 8}, {true, 16}}};

/// Measures further rounds of the open points for look number `look`, and returns all that is measured so far.
using TakeLook = std::function<const PairedRuns&(int look, const OpenPoints& open)>;

/// Takes up to `rules.looks` looks. A point drops out once its verdicts are clear.
Comparison judge_in_looks(const TakeLook& take_look, const Rules& rules);

}  // namespace wg::verdict

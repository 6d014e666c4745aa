// Says what differs between the two sides of a case, for a reader who wonders why its time did.
#pragma once

#include "verdict/comparison.hpp"

namespace wg::verdict {

/// Such as "spills 0 → 96 bytes, registers 128 → 168" or "same code and launch; CUDA differs; clock 4% lower". Empty if
/// the sides say nothing of their kernels or clocks.
std::string explanation(const Measurement& old, const Measurement& now, const Side& old_side, const Side& new_side);

/// Explains each row that is SLOW or FAST, or may hide a slowdown.
void explain(Comparison& comparison, const Side& old, const Side& now);

}  // namespace wg::verdict

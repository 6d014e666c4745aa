#pragma once

#include "tune/table.hpp"

namespace wg::tune {

/// Gives `tuning` its figures, outcome and parameters, from a comparison of its baseline with its challenger.
void decide(Tuning& tuning, const verdict::Comparison& comparison);

}  // namespace wg::tune

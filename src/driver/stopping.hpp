#pragma once

#include "driver/sampler.hpp"
#include "driver/settings.hpp"

namespace wg::driver {

/// Whether the 95% interval of a case's mean, taken over its valid rounds, is as narrow as asked or as its timer
/// allows.
bool is_precise(const results::Case& measured, double precision);

/// Whether to measure another round of a point that has had `elapsed` seconds.
bool wants_round(const Sampler& sampler, const Stopping& stopping, double elapsed);

}  // namespace wg::driver

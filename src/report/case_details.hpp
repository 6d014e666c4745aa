#pragma once

#include "report/table.hpp"
#include "results/model.hpp"

namespace wg::report {

/// All that is known of one measured case beyond its time: rounds, ramp, placement, clock, metrics and kernels.
void describe_details(Page& page, const results::Case& measured);

}  // namespace wg::report

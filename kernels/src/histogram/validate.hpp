#pragma once

#include <warpgauge/kernels/histogram_request.hpp>
#include <warpgauge/kernels/launch.hpp>

#include "histogram/plan.hpp"

namespace wg::kernels::histograms {

// Each throws std::invalid_argument with the cause.
void validate(const HistogramRequest& request);
void validate(const HistogramRequest& request, const Plan& plan, const Workspace& workspace);

}  // namespace wg::kernels::histograms

#pragma once

#include <warpgauge/kernels/histogram_request.hpp>
#include <warpgauge/kernels/launch.hpp>

#include "histogram/plan.hpp"

namespace wg::kernels::histograms {

// Queues the kernel of a plan that was made for this valid request.
void launch_plan(const HistogramRequest& request, const Plan& plan, const Launch& launch);

// Its three parts, compiled apart. The last two are for samples of 16 bits and more.
void launch_bytes(const HistogramRequest& request, const Plan& plan, const Launch& launch);
void launch_even(const HistogramRequest& request, const Plan& plan, const Launch& launch);
void launch_range(const HistogramRequest& request, const Plan& plan, const Launch& launch);

}  // namespace wg::kernels::histograms

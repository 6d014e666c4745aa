#include "histogram/dispatch.cuh"
#include "histogram/kernels.hpp"
#include "histogram/range_binner.hpp"

namespace wg::kernels::histograms {

void launch_range(const HistogramRequest& request, const Plan& plan, const Launch& launch) {
  dispatch<RangeBinner>(request, plan, launch);
}

}  // namespace wg::kernels::histograms

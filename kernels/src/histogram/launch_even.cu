#include "histogram/dispatch.cuh"
#include "histogram/even_binner.hpp"
#include "histogram/kernels.hpp"

namespace wg::kernels::histograms {

void launch_even(const HistogramRequest& request, const Plan& plan, const Launch& launch) {
  dispatch<EvenBinner>(request, plan, launch);
}

}  // namespace wg::kernels::histograms

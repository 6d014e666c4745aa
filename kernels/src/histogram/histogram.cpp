#include <warpgauge/kernels/histogram_request.hpp>

#include "device.hpp"
#include "histogram/kernels.hpp"
#include "histogram/plan.hpp"
#include "histogram/validate.hpp"

namespace wg::kernels {

void histograms::launch_plan(const HistogramRequest& request, const Plan& plan, const Launch& launch) {
  validate(request, plan, launch.workspace);
  if (plan.strategy == Strategy::bytes) {
    launch_bytes(request, plan, launch);
  } else if (request.spacing == Spacing::even) {
    launch_even(request, plan, launch);
  } else {
    launch_range(request, plan, launch);
  }
}

void histogram(const HistogramRequest& request, const Launch& launch) {
  histograms::validate(request);
  histograms::launch_plan(request, histograms::make_plan(request, current_device(launch.path)), launch);
}

}  // namespace wg::kernels

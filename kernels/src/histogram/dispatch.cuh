// Picks the kernel for a request's sample type and a plan's strategy.
#pragma once

#include <cstdint>

#include "histogram/count_cached.cuh"
#include "histogram/count_shared.cuh"
#include "histogram/job.cuh"

namespace wg::kernels::histograms {

template <class Raw, class Binner, Reading How>
auto kernel_for(Strategy strategy) {
  return strategy == Strategy::shared ? histogram_shared<Raw, Binner, How> : histogram_cached<Raw, Binner, How>;
}

template <template <class> class Binner>
void dispatch(const HistogramRequest& request, const Plan& plan, const Launch& launch) {
  const auto launch_as = [&]<class Raw>(Raw /*type*/) {
    launch_job(plan.reading == Reading::vectors ? kernel_for<Raw, Binner<Raw>, Reading::vectors>(plan.strategy)
                                                : kernel_for<Raw, Binner<Raw>, Reading::scalars>(plan.strategy),
               request, plan, launch);
  };
  const bool floats = request.sample_type.kind == NumberType::Kind::floating;
  switch (request.sample_type.bytes) {
    case 2: return launch_as(std::uint16_t{});
    case 4: return floats ? launch_as(float{}) : launch_as(std::uint32_t{});
    default: return floats ? launch_as(double{}) : launch_as(std::uint64_t{});
  }
}

}  // namespace wg::kernels::histograms

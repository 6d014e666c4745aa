// Kernels of known duration, which show how far a timer is off.
#include <warpgauge/warpgauge.hpp>

#include "spin.cuh"

const auto known_duration = wg::benchmark("spin").axis("us", {2, 10, 100}).setup([](wg::Case& c) {
  const auto nanoseconds = 1000 * c.axis<std::uint64_t>("us");
  c.variant("spin", [=](cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(nanoseconds); });
});

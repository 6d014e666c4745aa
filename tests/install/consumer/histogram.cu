#include <warpgauge/kernels/histogram.hpp>
#include <warpgauge/warpgauge.hpp>

const auto bytes = wg::benchmark("bytes").setup([](wg::Case& c) {
  const auto samples = c.input<std::uint8_t>(1000);
  const auto counts = c.output<int>(256);
  c.variant("histogram", [=](cudaStream_t stream) {
    wg::kernels::histogram_even(samples.data(), 1000, {.count = 256, .upper = 256}, counts.data(), {.stream = stream});
  });
});

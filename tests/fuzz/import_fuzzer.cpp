// Any bytes are either refused with an InputError, or become results that Warpgauge's own reader accepts.
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "import/load.hpp"
#include "results/file.hpp"
#include "results/summary.hpp"
#include "support/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  wg::import::Options options;
  if (size % 2 == 1) options.unit = "ms";
  if (size % 7 == 1) options.axes = {"m"};
  if (size % 21 == 1) options.speedup = "speedup_vs_cublas";
  wg::results::Run run;
  try {
    run = wg::import::load_bytes({data, data + size}, "input", options);
  } catch (const wg::InputError&) {
    return 0;
  }
  for (const wg::results::Case& measured : wg::results::from_json(to_json(run)).cases) {
    const double time = time_of(measured).value_or(0);
    if (!std::isfinite(time) || time < 0) std::abort();
  }
  return 0;
}

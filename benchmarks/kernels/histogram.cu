// Our histograms beside cub::DeviceHistogram.
#include <array>
#include <concepts>
#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <cub/version.cuh>
#include <cuda/std/array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <warpgauge/kernels/histogram.hpp>
#include <warpgauge/warpgauge.hpp>

#include "histogram_case.cuh"

namespace wg::benchmarks {
namespace {

struct Options {
  Pattern pattern = Pattern::uniform;
  Levels levels = Levels::jittered;
  bool time_portable_path = false;
};

// A null workspace only asks for its size.
template <int Channels, class Sample, class Bins, std::size_t Active>
cudaError_t run_cub(void* workspace, std::size_t& bytes, const Sample* samples, int pixels,
                    const std::array<Bins, Active>& bins, std::array<std::uint32_t*, Active> counts,
                    cudaStream_t stream) {
  const auto each = [](const auto& channels, auto field) {
    cuda::std::array<decltype(field(channels[0])), Active> values{};
    for (std::size_t channel = 0; channel < Active; ++channel) values[channel] = field(channels[channel]);
    return values;
  };
  const auto outputs = each(counts, [](std::uint32_t* channel) { return channel; });
  const auto level_counts = each(bins, [](const Bins& channel) { return channel.count + 1; });
  if constexpr (std::same_as<Bins, kernels::EvenBins<Sample>>) {
    const auto lower = each(bins, [](const Bins& channel) { return static_cast<Level<Sample>>(channel.lower); });
    const auto upper = each(bins, [](const Bins& channel) { return static_cast<Level<Sample>>(channel.upper); });
    return cub::DeviceHistogram::MultiHistogramEven<Channels, Active>(workspace, bytes, samples, outputs, level_counts,
                                                                      lower, upper, pixels, stream);
  } else {
    const auto levels = each(bins, [](const Bins& channel) { return channel.levels; });
    return cub::DeviceHistogram::MultiHistogramRange<Channels, Active>(workspace, bytes, samples, outputs, level_counts,
                                                                       levels, pixels, stream);
  }
}

template <class Sample, Spacing BinSpacing, int Channels, int Active>
void set_up(Case& c, const Options& options) {
  const auto made = declare_histogram<Sample, BinSpacing, Channels, Active>(c, options.pattern, options.levels);
  const std::size_t bytes =
      kernels::histogram_workspace_bytes(std::int64_t{made.pixels} * Active, std::int64_t{Active} * made.bins[0].count);
  const kernels::Workspace workspace{bytes > 0 ? c.scratch(static_cast<std::int64_t>(bytes)).data() : nullptr, bytes};
  const auto ours = [=](kernels::Path path) {
    return [=](cudaStream_t stream) { kernels::histogram(made.request(), {stream, workspace, path}); };
  };
  c.variant("warpgauge", ours(kernels::Path::best));
  if (options.time_portable_path) c.variant("portable", ours(kernels::Path::portable));

  std::size_t cub_bytes = 0;
  check(run_cub<Channels>(nullptr, cub_bytes, made.samples, made.pixels, made.bins, made.counts, c.stream()));
  void* const cub_workspace = c.scratch(static_cast<std::int64_t>(cub_bytes));
  c.library("CUB", std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
                       std::to_string(CUB_SUBMINOR_VERSION));
  c.reference("cub", [=](cudaStream_t stream) mutable {
    return run_cub<Channels>(cub_workspace, cub_bytes, made.samples, made.pixels, made.bins, made.counts, stream);
  });
}

Pattern pattern_of_entropy(double entropy) {
  if (entropy == 1) return Pattern::uniform;
  if (entropy == 0.201) return Pattern::low_entropy;
  throw std::invalid_argument("entropy must be 0.201 or 1");
}

Pattern pattern_named(std::string_view name) {
  if (name == "uniform") return Pattern::uniform;
  if (name == "equal") return Pattern::equal;
  if (name == "zipf") return Pattern::zipf;
  if (name == "sorted") return Pattern::sorted;
  throw std::invalid_argument("samples must be uniform, equal, zipf or sorted");
}

template <Spacing BinSpacing, int Channels, int Active>
Registration grid(std::string_view name) {
  return benchmark(name)
      .axis("bins", {32, 128, 2048, 2097152})
      .types<std::uint8_t, std::int16_t, std::int32_t, std::int64_t, float, double>("type")
      .axis("n", pow2(16, 28, 4))
      .axis("entropy", {0.201, 1.0})
      .setup([]<class Sample>(Case& c) {
        set_up<Sample, BinSpacing, Channels, Active>(c, {.pattern = pattern_of_entropy(c.axis<double>("entropy"))});
      });
}

// Odd lengths, and bin counts and patterns that the grid lacks.
template <Spacing BinSpacing, class Sample>
Registration off_grid(std::string_view name) {
  return benchmark(name)
      .types<Sample>("type")
      .axis("n", {300'007, 50'000'017})
      .axis("bins", {256, 1000, 50'000, 300'000})
      .axis("samples", {"uniform", "equal", "zipf", "sorted"})
      .setup([]<class Chosen>(Case& c) {
        set_up<Chosen, BinSpacing, 1, 1>(c, {.pattern = pattern_named(c.axis<std::string_view>("samples")),
                                             .levels = Levels::logarithmic,
                                             .time_portable_path = true});
      });
}

const auto even = grid<Spacing::even, 1, 1>("histogram_even");
const auto range = grid<Spacing::range, 1, 1>("histogram_range");
const auto multi_even = grid<Spacing::even, 4, 3>("histogram_multi_even");
const auto multi_range = grid<Spacing::range, 4, 3>("histogram_multi_range");
const auto off_grid_even = off_grid<Spacing::even, std::int32_t>("histogram_off_grid_even");
const auto off_grid_range = off_grid<Spacing::range, float>("histogram_off_grid_range");

}  // namespace
}  // namespace wg::benchmarks

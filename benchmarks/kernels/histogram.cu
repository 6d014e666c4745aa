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

#include "histogram_data.cuh"

namespace wg::benchmarks {
namespace {

using kernels::Spacing;

struct Options {
  Pattern pattern = Pattern::uniform;
  Levels levels = Levels::jittered;
  bool time_portable_path = false;
};

// Levels that let CUB use its cheapest arithmetic: of the samples' own type, except that bytes need room for 256.
template <class Sample>
using Level = std::conditional_t<sizeof(Sample) == 1, int, Sample>;

// Even integer bins hold one value each, as in CUB's own benchmark. Uneven ones need finer samples.
template <class Sample>
double upper_level(Spacing spacing, int bins) {
  if (std::floating_point<Sample>) return 1;
  if (sizeof(Sample) == 1) return 256;
  if (spacing == Spacing::even) return bins;
  return sizeof(Sample) == 2 ? 0x1p14 : 0x1p30;
}

template <class Sample, Spacing BinSpacing>
auto make_bins(Case& c, int count, double upper, Levels kind) {
  if constexpr (BinSpacing == Spacing::even) {
    return kernels::EvenBins<Sample>{count, 0, static_cast<kernels::EvenLevel<Sample>>(upper)};
  } else {
    const auto draw = [=](cudaStream_t stream, Level<Sample>* levels, std::uint64_t seed) {
      draw_levels<<<grid_blocks, grid_threads, 0, stream>>>(levels, count, kind, upper, seed);
    };
    return kernels::RangeBins<Level<Sample>>{count, c.input<Level<Sample>>(count + 1, draw)};
  }
}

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

// `n` counts the samples of all channels, active or not.
template <class Sample, Spacing BinSpacing, int Channels, int Active>
void set_up(Case& c, const Options& options) {
  const auto pixels = c.axis<int>("n") / Channels;
  const auto bin_count = c.axis<int>("bins");
  if (sizeof(Sample) < 4 && bin_count > (sizeof(Sample) == 1 ? 256 : 1 << 14)) c.skip("the type cannot fill the bins");
  const double upper = upper_level<Sample>(BinSpacing, bin_count);
  const std::int64_t size = std::int64_t{pixels} * Channels;
  const Sample* const samples = c.input<Sample>(size, [=](cudaStream_t stream, Sample* values, std::uint64_t seed) {
    draw_samples<<<grid_blocks, grid_threads, 0, stream>>>(values, size, options.pattern, bin_count, upper, seed);
  });

  std::array<decltype(make_bins<Sample, BinSpacing>(c, 0, 0, {})), Active> bins{};
  std::array<std::uint32_t*, Active> counts{};
  for (int channel = 0; channel < Active; ++channel) {
    const auto own_bins = bins[channel] = make_bins<Sample, BinSpacing>(c, bin_count, upper, options.levels);
    const auto output = c.output<std::uint32_t>(bin_count);
    counts[channel] = output;
    c.expect(output, [=](cudaStream_t stream, std::uint32_t* expected) {
      check(cudaMemsetAsync(expected, 0, bin_count * sizeof(std::uint32_t), stream));
      count_by_reference<<<grid_blocks, grid_threads, 0, stream>>>(samples + channel, pixels, Channels, own_bins,
                                                                   expected);
    });
  }
  c.bytes(size * sizeof(Sample) + std::int64_t{Active} * bin_count * sizeof(std::uint32_t));
  c.items(size);

  const std::size_t bytes = kernels::histogram_workspace_bytes(size, std::int64_t{Active} * bin_count);
  const kernels::Workspace workspace{bytes > 0 ? c.scratch(static_cast<std::int64_t>(bytes)).data() : nullptr, bytes};
  const auto ours = [=](kernels::Path path) {
    return [=](cudaStream_t stream) {
      const kernels::ImageShape shape{.width = pixels, .channels = Channels};
      kernels::histogram(kernels::detail::describe(samples, shape, bins, counts), {stream, workspace, path});
    };
  };
  c.variant("warpgauge", ours(kernels::Path::best));
  if (options.time_portable_path) c.variant("portable", ours(kernels::Path::portable));

  std::size_t cub_bytes = 0;
  check(run_cub<Channels>(nullptr, cub_bytes, samples, pixels, bins, counts, c.stream()));
  void* const cub_workspace = c.scratch(static_cast<std::int64_t>(cub_bytes));
  c.library("CUB", std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
                       std::to_string(CUB_SUBMINOR_VERSION));
  c.reference("cub", [=](cudaStream_t stream) mutable {
    return run_cub<Channels>(cub_workspace, cub_bytes, samples, pixels, bins, counts, stream);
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

// The largest bin count comes last: a case runs slow just after CUB's gigabytes of workspace have been freed.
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

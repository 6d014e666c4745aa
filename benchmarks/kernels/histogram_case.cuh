// The buffers of a histogram case, from its axes `n` and `bins`.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <warpgauge/kernels/histogram.hpp>
#include <warpgauge/warpgauge.hpp>

#include "histogram_data.cuh"

namespace wg::benchmarks {

using kernels::Spacing;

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

template <class Sample, class Bins, int Channels, int Active>
struct Histogram {
  const Sample* samples;
  int pixels;
  std::array<Bins, Active> bins;
  std::array<std::uint32_t*, Active> counts;

  kernels::HistogramRequest request() const {
    return kernels::detail::describe(samples, {.width = pixels, .channels = Channels}, bins, counts);
  }
};

// `n` counts the samples of all channels, active or not.
template <class Sample, Spacing BinSpacing, int Channels, int Active>
auto declare_histogram(Case& c, Pattern pattern, Levels levels) {
  const auto pixels = c.axis<int>("n") / Channels;
  const auto bin_count = c.axis<int>("bins");
  if (sizeof(Sample) < 4 && bin_count > (sizeof(Sample) == 1 ? 256 : 1 << 14)) c.skip("the type cannot fill the bins");
  const double upper = upper_level<Sample>(BinSpacing, bin_count);
  const std::int64_t size = std::int64_t{pixels} * Channels;
  const Sample* const samples = c.input<Sample>(size, [=](cudaStream_t stream, Sample* values, std::uint64_t seed) {
    draw_samples<<<grid_blocks, grid_threads, 0, stream>>>(values, size, pattern, bin_count, upper, seed);
  });

  std::array<decltype(make_bins<Sample, BinSpacing>(c, 0, 0, {})), Active> bins{};
  std::array<std::uint32_t*, Active> counts{};
  for (int channel = 0; channel < Active; ++channel) {
    const auto own_bins = bins[channel] = make_bins<Sample, BinSpacing>(c, bin_count, upper, levels);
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
  return Histogram<Sample, typename decltype(bins)::value_type, Channels, Active>{samples, pixels, bins, counts};
}

}  // namespace wg::benchmarks

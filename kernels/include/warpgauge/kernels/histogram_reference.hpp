// The definition of which bin a sample falls in, written for plainness. Tests and benchmarks check the kernels by it.
#pragma once

#include <concepts>
#include <warpgauge/kernels/histogram.hpp>
#include <warpgauge/kernels/host_device.hpp>

namespace wg::kernels {

inline constexpr int no_bin = -1;

template <HistogramSample Sample>
WG_HOST_DEVICE int reference_bin(Sample sample, const EvenBins<Sample>& bins) {
  if (!(sample >= bins.lower && sample < bins.upper)) return no_bin;
  if constexpr (std::integral<Sample>) {
    return static_cast<int>((__int128_t{sample} - bins.lower) * bins.count / (__int128_t{bins.upper} - bins.lower));
  } else {
    const Sample scale = static_cast<Sample>(bins.count) / (bins.upper - bins.lower);
    const int bin = static_cast<int>((sample - bins.lower) * scale);
    return bin < bins.count ? bin : bins.count - 1;  // rounding can carry a sample just below `upper` past the end
  }
}

// The levels must be readable where this runs.
template <HistogramSample Sample, HistogramSample Level>
WG_HOST_DEVICE int reference_bin(Sample sample, const RangeBins<Level>& bins) {
  using Common = std::conditional_t<std::integral<Sample>, __int128_t, Sample>;
  const auto reaches = [&](int level) { return Common{sample} >= Common{bins.levels[level]}; };
  if (!reaches(0) || reaches(bins.count)) return no_bin;
  int reached = 0;
  for (int missed = bins.count; missed - reached > 1;) {
    const int middle = reached + (missed - reached) / 2;
    (reaches(middle) ? reached : missed) = middle;
  }
  return reached;
}

}  // namespace wg::kernels

// Seeded bins of awkward kinds, and samples that sit on and beside their edges.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>
#include <warpgauge/kernels/histogram.hpp>

namespace wg::kernels {

using Random = std::mt19937_64;
using SampleTypes = testing::Types<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t,
                                   std::uint64_t, std::int64_t, float, double>;

inline std::int64_t between(Random& random, std::int64_t low, std::int64_t high) {
  return std::uniform_int_distribution<std::int64_t>(low, high)(random);
}

inline long double fraction(Random& random) { return static_cast<long double>(random()) * 0x1p-64L; }

// The nearest value of the type, moved by up to one step either way.
template <class Sample>
Sample near(long double value, Random& random) {
  using Limits = std::numeric_limits<Sample>;
  const auto step = static_cast<int>(random() % 3) - 1;
  if constexpr (std::integral<Sample>) {
    return static_cast<Sample>(std::clamp<long double>(std::round(value) + step, Limits::lowest(), Limits::max()));
  } else {
    const auto nearest = static_cast<Sample>(value);
    return step == 0 ? nearest : std::nextafter(nearest, static_cast<Sample>(step) * Limits::infinity());
  }
}

template <class Sample>
Sample extreme(Random& random) {
  using Limits = std::numeric_limits<Sample>;
  const Sample values[] = {Limits::lowest(), Limits::max(), 0, Limits::infinity(), Limits::quiet_NaN()};
  return values[random() % std::size(values)];
}

// From a few values wide to the whole type, and for narrow integers beyond it.
template <class Sample>
EvenBins<Sample> random_even_bins(Random& random, int count) {
  using Level = EvenLevel<Sample>;
  long double lowest = -1e6;
  long double highest = 1e6;
  if constexpr (std::integral<Sample>) {
    lowest = static_cast<long double>(std::numeric_limits<Sample>::lowest()) - (sizeof(Sample) < 4 ? 20 : 0);
    highest = static_cast<long double>(std::numeric_limits<Sample>::max()) + (sizeof(Sample) < 4   ? 20
                                                                              : sizeof(Sample) < 8 ? 1
                                                                                                   : 0);
  }
  const long double all = highest - lowest;
  const long double width = random() % 4 == 0 ? all : std::ceil(std::pow(all, 0.2L + 0.8L * fraction(random)));
  const long double lower = lowest + std::floor((all - width) * fraction(random));
  return {count, static_cast<Level>(lower), static_cast<Level>(lower + width)};
}

// Ascending, with repeats where the type is too coarse: random, geometric or clustered, some with far-off ends.
template <class Sample>
std::vector<Sample> random_levels(Random& random, int count) {
  const EvenBins<Sample> span = random_even_bins<Sample>(random, count);
  const long double width = static_cast<long double>(span.upper) - span.lower;
  const auto kind = random() % 3;
  std::vector<Sample> levels;
  for (int level = 0; level <= count; ++level) {
    const long double place = (level + fraction(random)) / (count + 1);
    const long double shaped = kind == 0 ? place : kind == 1 ? std::pow(width, place - 1) : std::pow(2 * place - 1, 9);
    levels.push_back(near<Sample>(span.lower + width * shaped, random));
  }
  std::ranges::sort(levels);
  if (random() % 4 == 0) {
    using Limits = std::numeric_limits<Sample>;
    levels.front() = Limits::has_infinity ? static_cast<Sample>(-Limits::infinity()) : Limits::lowest();
    levels.back() = Limits::has_infinity ? Limits::infinity() : Limits::max();
  }
  return levels;
}

template <class Sample>
Sample random_sample(Random& random, const EvenBins<Sample>& bins) {
  if (random() % 50 == 0) return extreme<Sample>(random);
  const long double place = between(random, 0, bins.count) + (random() % 2 == 0 ? 0 : fraction(random));
  return near<Sample>(bins.lower + (static_cast<long double>(bins.upper) - bins.lower) * place / bins.count, random);
}

template <class Sample>
Sample random_sample(Random& random, const RangeBins<Sample>& bins) {
  if (random() % 50 == 0) return extreme<Sample>(random);
  const std::int64_t bin = between(random, 0, bins.count - 1);
  const long double lower = bins.levels[bin];
  const long double upper = bins.levels[bin + 1];
  const auto where = random() % 3;
  return near<Sample>(where == 0 ? lower : where == 1 ? upper : lower + (upper - lower) * fraction(random), random);
}

}  // namespace wg::kernels

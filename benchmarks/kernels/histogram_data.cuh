// The histogram benchmarks' inputs, and the counts that they must give.
#pragma once

#include <cstdint>
#include <warpgauge/kernels/histogram_reference.hpp>

namespace wg::benchmarks {

inline constexpr int grid_blocks = 1024;
inline constexpr int grid_threads = 256;

enum class Pattern : std::uint8_t {
  uniform,
  low_entropy,  // five random words AND-ed together: 0.201 bits of entropy per bit
  equal,
  zipf,  // bin k holds a share of about 1 / k
  sorted,
};

enum class Levels : std::uint8_t {
  jittered,  // even ones, each moved by up to a quarter of a bin
  logarithmic,
};

// SplitMix64's finalizer.
__device__ inline std::uint64_t random_word(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t word = seed + (index + 1) * 0x9E3779B97F4A7C15;
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

__device__ inline double to_fraction(std::uint64_t word) { return static_cast<double>(word >> 11) * 0x1p-53; }

template <class Visit>
__device__ void for_each_index(std::int64_t count, Visit visit) {
  for (std::int64_t i = blockIdx.x * grid_threads + threadIdx.x; i < count; i += grid_blocks * grid_threads) visit(i);
}

// Samples in [0, upper).
template <class Sample>
__global__ void draw_samples(Sample* samples, std::int64_t count, Pattern pattern, int bins, double upper,
                             std::uint64_t seed) {
  for_each_index(count, [&](std::int64_t i) {
    std::uint64_t word = random_word(seed, pattern == Pattern::equal ? 0 : 5 * i);
    if (pattern == Pattern::low_entropy) {
      for (int extra = 1; extra < 5; ++extra) word &= random_word(seed, 5 * i + extra);
    }
    double place = to_fraction(word);
    if (pattern == Pattern::zipf) place = expm1(place * log1p(static_cast<double>(bins))) / bins;
    if (pattern == Pattern::sorted) place = (static_cast<double>(i) + place) / static_cast<double>(count);
    samples[i] = static_cast<Sample>(place * upper);
  });
}

// bins + 1 levels from 0 to upper. Logarithmic bins grow 65536-fold from the first to the last.
template <class Level>
__global__ void draw_levels(Level* levels, int bins, Levels kind, double upper, std::uint64_t seed) {
  for_each_index(bins + 1, [&](std::int64_t i) {
    const double even = static_cast<double>(i) / bins;
    const double jitter = i == 0 || i == bins ? 0 : (to_fraction(random_word(seed, i)) - 0.5) / 2 / bins;
    const double place = kind == Levels::logarithmic ? (exp2(16 * even) - 1) / 65535 : even + jitter;
    levels[i] = static_cast<Level>(place * upper);
  });
}

// Counts one channel by the reference's definition into zeroed counts. The first bins, which the skewed patterns
// favour, go through shared memory only to keep the check short.
template <class Sample, class Bins>
__global__ void count_by_reference(const Sample* samples, std::int64_t pixels, int channels, Bins bins,
                                   std::uint32_t* counts) {
  constexpr int near_bins = 8192;
  __shared__ std::uint32_t near_counts[near_bins];
  for (auto bin = static_cast<int>(threadIdx.x); bin < near_bins; bin += grid_threads) near_counts[bin] = 0;
  __syncthreads();
  for_each_index(pixels, [&](std::int64_t pixel) {
    const int bin = kernels::reference_bin(samples[pixel * channels], bins);
    if (bin != kernels::no_bin) atomicAdd(bin < near_bins ? &near_counts[bin] : &counts[bin], 1);
  });
  __syncthreads();
  for (auto bin = static_cast<int>(threadIdx.x); bin < near_bins; bin += grid_threads) {
    if (near_counts[bin] > 0) atomicAdd(&counts[bin], near_counts[bin]);
  }
}

}  // namespace wg::benchmarks

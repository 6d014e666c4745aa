// The histograms behind the argument lists of cub::DeviceHistogram, so that a caller switches by changing the name.
//
// As there, a null `storage` only asks for the size that it needs, and errors come back as codes. The functions of
// histogram.hpp give the cause in words. Per-channel arguments may be pointers or arrays of any kind.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <warpgauge/kernels/histogram.hpp>

namespace wg::kernels {

// NOLINTBEGIN(readability-identifier-naming): the names are CUB's.
class DeviceHistogram {
 public:
  template <int Channels, int Active, class Sample>
  static cudaError_t MultiHistogramEven(void* storage, std::size_t& storage_bytes, const Sample* samples,
                                        const auto& counts, const auto& level_counts, const auto& lower,
                                        const auto& upper, std::int64_t width, std::int64_t height,
                                        std::size_t row_bytes, cudaStream_t stream = nullptr) {
    using Level = std::remove_cvref_t<decltype(lower[0])>;
    static_assert(std::integral<Level> || std::same_as<Level, Sample>,
                  "floating-point levels must have the samples' type, or the bins would differ from CUB's");
    std::array<EvenBins<Sample>, Active> bins{};
    for (int i = 0; i < Active; ++i) {
      bins[i] = {level_counts[i] - 1, static_cast<EvenLevel<Sample>>(lower[i]),
                 static_cast<EvenLevel<Sample>>(upper[i])};
    }
    const ImageShape shape{width, height, Channels, static_cast<std::int64_t>(row_bytes)};
    return run(storage, storage_bytes, samples, shape, bins, counts, stream);
  }

  template <int Channels, int Active, class Sample>
  static cudaError_t MultiHistogramRange(void* storage, std::size_t& storage_bytes, const Sample* samples,
                                         const auto& counts, const auto& level_counts, const auto& levels,
                                         std::int64_t width, std::int64_t height, std::size_t row_bytes,
                                         cudaStream_t stream = nullptr) {
    std::array<RangeBins<std::remove_cvref_t<decltype(*levels[0])>>, Active> bins{};
    for (int i = 0; i < Active; ++i) bins[i] = {level_counts[i] - 1, levels[i]};
    const ImageShape shape{width, height, Channels, static_cast<std::int64_t>(row_bytes)};
    return run(storage, storage_bytes, samples, shape, bins, counts, stream);
  }

  template <int Channels, int Active, class Sample>
  static cudaError_t MultiHistogramEven(void* storage, std::size_t& storage_bytes, const Sample* samples,
                                        const auto& counts, const auto& level_counts, const auto& lower,
                                        const auto& upper, std::int64_t pixels, cudaStream_t stream = nullptr) {
    return MultiHistogramEven<Channels, Active>(storage, storage_bytes, samples, counts, level_counts, lower, upper,
                                                pixels, 1, 0, stream);
  }

  template <int Channels, int Active, class Sample>
  static cudaError_t MultiHistogramRange(void* storage, std::size_t& storage_bytes, const Sample* samples,
                                         const auto& counts, const auto& level_counts, const auto& levels,
                                         std::int64_t pixels, cudaStream_t stream = nullptr) {
    return MultiHistogramRange<Channels, Active>(storage, storage_bytes, samples, counts, level_counts, levels, pixels,
                                                 1, 0, stream);
  }

  template <class Sample, class Counter, class Level>
  static cudaError_t HistogramEven(void* storage, std::size_t& storage_bytes, const Sample* samples, Counter* counts,
                                   int level_count, Level lower, Level upper, std::int64_t width, std::int64_t height,
                                   std::size_t row_bytes, cudaStream_t stream = nullptr) {
    return MultiHistogramEven<1, 1>(storage, storage_bytes, samples, &counts, &level_count, &lower, &upper, width,
                                    height, row_bytes, stream);
  }

  template <class Sample, class Counter, class Level>
  static cudaError_t HistogramRange(void* storage, std::size_t& storage_bytes, const Sample* samples, Counter* counts,
                                    int level_count, const Level* levels, std::int64_t width, std::int64_t height,
                                    std::size_t row_bytes, cudaStream_t stream = nullptr) {
    return MultiHistogramRange<1, 1>(storage, storage_bytes, samples, &counts, &level_count, &levels, width, height,
                                     row_bytes, stream);
  }

  template <class Sample, class Counter, class Level>
  static cudaError_t HistogramEven(void* storage, std::size_t& storage_bytes, const Sample* samples, Counter* counts,
                                   int level_count, Level lower, Level upper, std::int64_t size,
                                   cudaStream_t stream = nullptr) {
    return HistogramEven(storage, storage_bytes, samples, counts, level_count, lower, upper, size, 1, 0, stream);
  }

  template <class Sample, class Counter, class Level>
  static cudaError_t HistogramRange(void* storage, std::size_t& storage_bytes, const Sample* samples, Counter* counts,
                                    int level_count, const Level* levels, std::int64_t size,
                                    cudaStream_t stream = nullptr) {
    return HistogramRange(storage, storage_bytes, samples, counts, level_count, levels, size, 1, 0, stream);
  }

 private:
  template <class Sample, class Bins, std::size_t Active>
  static cudaError_t run(void* storage, std::size_t& storage_bytes, const Sample* samples, const ImageShape& shape,
                         const std::array<Bins, Active>& bins, const auto& counts, cudaStream_t stream) {
    if (storage == nullptr) {
      std::int64_t all_bins = 0;
      for (const Bins& channel : bins) all_bins += channel.count;
      const std::size_t bytes = histogram_workspace_bytes(shape.width * shape.height * std::ssize(bins), all_bins);
      storage_bytes = std::max<std::size_t>(bytes, 1);  // allocating 0 bytes would give a null pointer again
      return cudaSuccess;
    }
    std::array<std::remove_cvref_t<decltype(counts[0])>, Active> outputs{};
    std::copy_n(&counts[0], Active, outputs.begin());
    try {
      histogram(detail::describe(samples, shape, bins, outputs), {stream, {storage, storage_bytes}});
      return cudaSuccess;
    } catch (const CudaError& error) {
      return error.code();
    } catch (const std::invalid_argument&) {
      return cudaErrorInvalidValue;
    }
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace wg::kernels

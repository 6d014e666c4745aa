#include "histogram/validate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <stdexcept>

#include "histogram/slots.hpp"
#include "histogram/walk.hpp"

namespace wg::kernels::histograms {
namespace {

using Kind = NumberType::Kind;

constexpr std::int64_t max_image_bytes = std::int64_t{1} << 48;

template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (condition) return;
  std::ostringstream text;
  ((text << "histogram: ") << ... << message);
  throw std::invalid_argument(text.str());
}

void require_array(const void* pointer, NumberType type, const char* name) {
  require(pointer != nullptr, "the pointer to the ", name, " is null");
  require(reinterpret_cast<std::uintptr_t>(pointer) % type.bytes == 0, "the ", name,
          " are not aligned to their size of ", int{type.bytes}, " bytes");
}

void validate_types(const HistogramRequest& request) {
  const NumberType sample = request.sample_type;
  require(
      std::has_single_bit(sample.bytes) && sample.bytes <= 8 && (sample.kind != Kind::floating || sample.bytes >= 4),
      "samples must be integers of 8 to 64 bits, or floats of 32 or 64");
  const NumberType counter = request.counter_type;
  require(counter.kind != Kind::floating && (counter.bytes == 4 || counter.bytes == 8),
          "counters must be integers of 32 or 64 bits");
  const NumberType level = request.level_type;
  const bool widened = sample.bytes < 4 && level.bytes == 4 && level.kind != Kind::floating;
  require(request.spacing == Spacing::even || level == sample || widened,
          "levels must have the samples' type, or be 32-bit integers for 8- and 16-bit samples");
}

void validate_image(const HistogramRequest& request) {
  const ImageShape& shape = request.shape;
  require(shape.width >= 0 && shape.height >= 0, "the size ", shape.width, " x ", shape.height, " is negative");
  require(shape.channels >= 1 && shape.channels <= max_channels, "a pixel has 1 to ", max_channels, " channels, not ",
          shape.channels);
  require(request.active_channels >= 1 && request.active_channels <= shape.channels, "cannot count ",
          request.active_channels, " channels of a pixel that has ", shape.channels);

  const __int128_t used_bytes = __int128_t{shape.width} * shape.channels * request.sample_type.bytes;
  const __int128_t row_bytes = std::max<__int128_t>(used_bytes, shape.row_bytes);
  require(row_bytes <= max_image_bytes && row_bytes * shape.height <= max_image_bytes, "the size ", shape.width, " x ",
          shape.height, " is beyond any GPU's memory");
  if (!is_contiguous(request)) {
    require(shape.row_bytes >= used_bytes, "rows of ", static_cast<std::int64_t>(used_bytes), " bytes cannot start ",
            shape.row_bytes, " bytes apart");
    require(shape.row_bytes % request.sample_type.bytes == 0, "rows ", shape.row_bytes,
            " bytes apart would misalign the samples");
    require(shape.width <= INT32_MAX, "a padded row has at most 2^31 - 1 pixels, not ", shape.width);
  }

  const std::int64_t pixels = shape.width * shape.height;
  if (pixels > 0) require_array(request.samples, request.sample_type, "samples");
  const std::int64_t largest_count = request.counter_type.kind == Kind::signed_integer ? INT32_MAX : UINT32_MAX;
  require(request.counter_type.bytes == 8 || pixels <= largest_count, pixels,
          " samples could overflow a 32-bit counter; use 64-bit counters");
}

template <class Float>
void validate_float_levels(const ChannelRequest& channel) {
  const auto lower = static_cast<Float>(channel.even.float_lower);
  const auto upper = static_cast<Float>(channel.even.float_upper);
  require(lower < upper, "the lower level ", lower, " is not below the upper level ", upper);
  require(std::isfinite(upper - lower) && std::isfinite(static_cast<Float>(channel.bins) / (upper - lower)),
          "the samples' type cannot hold the width of ", channel.bins, " bins from ", lower, " to ", upper);
}

void validate_integer_levels(const EvenLevels& levels, NumberType type) {
  require(levels.integer_lower < levels.integer_upper, "the lower level is not below the upper level");
  if (type.bytes < 4) {
    constexpr int widest_level = 1 << 30;
    require(levels.integer_lower >= -widest_level && levels.integer_upper <= widest_level,
            "the levels of 8- and 16-bit samples must lie between -2^30 and 2^30");
  } else {
    const __int128_t lowest = -__int128_t{sign_bit(type)};
    require(levels.integer_lower >= lowest && levels.integer_upper <= lowest + (__int128_t{1} << (8 * type.bytes)),
            "the levels must lie between the lowest value of the samples' type and one past its highest");
  }
}

void validate_channel(const HistogramRequest& request, const ChannelRequest& channel) {
  require(channel.bins >= 1, "there must be at least one bin, not ", channel.bins);
  require_array(channel.counts, request.counter_type, "counts");
  if (request.spacing == Spacing::range) {
    require_array(channel.levels, request.level_type, "levels");
  } else if (request.sample_type == number_type<float>) {
    validate_float_levels<float>(channel);
  } else if (request.sample_type == number_type<double>) {
    validate_float_levels<double>(channel);
  } else {
    validate_integer_levels(channel.even, request.sample_type);
  }
}

}  // namespace

void validate(const HistogramRequest& request) {
  validate_types(request);
  validate_image(request);
  std::int64_t bins = 0;
  for (int channel = 0; channel < request.active_channels; ++channel) {
    validate_channel(request, request.channels[channel]);
    bins += request.channels[channel].bins;
  }
  require(bins <= max_bins, bins, " bins are more than the limit of 2^30");
}

void validate(const HistogramRequest& request, const Plan& plan, const Workspace& workspace) {
  const std::int64_t samples = request.shape.width * request.shape.height * request.active_channels;
  // A block's own counters have 32 bits.
  require(samples / plan.blocks <= INT32_MAX, samples, " samples are more than the limit of 2^31 per multiprocessor");
  const std::size_t bytes = workspace.data == nullptr ? 0 : workspace.bytes;
  require(bytes >= plan.workspace_bytes, "the workspace has ", bytes, " bytes and needs ", plan.workspace_bytes,
          "; size it with histogram_workspace_bytes()");
}

}  // namespace wg::kernels::histograms

#pragma once

#include <cstdint>
#include <warpgauge/kernels/histogram_request.hpp>
#include <warpgauge/kernels/host_device.hpp>

#include "histogram/levels.hpp"
#include "histogram/ratio.hpp"
#include "histogram/slots.hpp"

namespace wg::kernels::histograms {

// Binning turned around, for 8-bit samples: which keys does a bin hold?
class ByteBounds {
 public:
  ByteBounds() = default;

  ByteBounds(const HistogramRequest& request, int channel, const TableShape& /*table*/)
      : spacing_(request.spacing),
        levels_(request, channel),
        bins_(static_cast<std::uint32_t>(request.channels[channel].bins)) {
    const EvenLevels& even = request.channels[channel].even;
    upper_ = static_cast<std::int64_t>(even.integer_upper);
    values_per_bin_ = Ratio<std::uint32_t>(static_cast<std::uint32_t>(even.integer_upper - even.integer_lower), bins_);
  }

  // A bin holds the keys from its own first up to the next bin's.
  [[nodiscard]] WG_HOST_DEVICE std::uint32_t first_key(std::uint32_t bin) const {
    if (spacing_ == Spacing::range) return levels_[bin];
    // Rounding down from the top rounds up from the bottom.
    return clamped_key<std::uint8_t>(upper_ - values_per_bin_.times(bins_ - bin), levels_.key(0));
  }

  [[nodiscard]] WG_HOST_DEVICE std::uint32_t raw_value(std::uint32_t key) const { return key ^ levels_.key(0); }

 private:
  Spacing spacing_ = Spacing::even;
  Levels<std::uint8_t> levels_;
  std::uint32_t bins_ = 0;
  std::int64_t upper_ = 0;
  Ratio<std::uint32_t> values_per_bin_;
};

}  // namespace wg::kernels::histograms

#pragma once

#include <cstdint>
#include <type_traits>
#include <warpgauge/kernels/host_device.hpp>

#include "histogram/arithmetic.hpp"

namespace wg::kernels::histograms {

// Computes floor(x * numerator / denominator) exactly, with three multiplications and no division.
//
// The ratio is held in fixed point with two words of fraction, rounded up. The excess in a product is then below
// 2^-bits, which is at most 1 / denominator: too little to reach the next integer.
template <class Word>
class Ratio {
  static constexpr int word_bits = 8 * sizeof(Word);

 public:
  using Wide = std::conditional_t<word_bits == 32, std::uint64_t, __uint128_t>;

  Ratio() = default;

  // The denominator is in [1, 2^bits].
  constexpr Ratio(Word numerator, Wide denominator) : whole_(static_cast<Word>(numerator / denominator)) {
    const Wide remainder = (numerator % denominator) << word_bits;
    high_ = static_cast<Word>(remainder / denominator);
    low_ = static_cast<Word>((((remainder % denominator) << word_bits) + denominator - 1) / denominator);
  }

  // The result must fit 32 bits.
  [[nodiscard]] WG_HOST_DEVICE std::uint32_t times(Word x) const {
    const Wide fraction = Wide{x} * high_ + high_product(x, low_);
    return static_cast<std::uint32_t>(x * whole_ + static_cast<Word>(fraction >> word_bits));
  }

 private:
  Word whole_ = 0;
  Word high_ = 0;
  Word low_ = 0;
};

}  // namespace wg::kernels::histograms

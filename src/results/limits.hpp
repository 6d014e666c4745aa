// How near a case comes to the limits of its hardware.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/model.hpp"

namespace wg::results {

inline constexpr std::string_view memory_peak = "memory";

struct Limit {
  double time = 0;   // no launch can be quicker
  std::string peak;  // the peak that sets it
};

/// The roofline: the longer of moving the bytes and doing the arithmetic. Absent where neither peak is known.
std::optional<Limit> limit_of(const Work& work, const std::vector<Peak>& peaks);

}  // namespace wg::results

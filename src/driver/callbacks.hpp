// What `ab` and `gate` hand to the code that measures for them.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "protocol/messages.hpp"
#include "verdict/measurement.hpp"

namespace wg::driver {

/// Told of each step before it is taken.
using Observe = std::function<void(std::size_t done, std::size_t total, std::string_view current)>;

/// Whether a point (see key_of) is to be measured.
using Wanted = std::function<bool(const std::string& point)>;

inline bool every_point(const std::string& /*point*/) { return true; }

inline std::string key_of(const protocol::Point& point) {
  return verdict::CaseName{point.benchmark, "", point.axes}.point();
}

}  // namespace wg::driver

// The grammar of -a, which is NVBench's:
//
//   name=value    name=[a,b,c]    name=[first:last]    name=[first:last:step]    name[pow2]=<any of these>
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages.hpp"

namespace wg::driver {

inline constexpr std::size_t max_points = 1'000'000;

struct AxisOverride {
  std::string name;
  bool exponents = false;  // the values are powers of two
  std::string values;      // what follows '='; its meaning depends on the axis
};

/// Both throw InputError.
AxisOverride parse_axis_override(std::string_view text);
std::vector<std::string> values_for(const AxisOverride& given, protocol::AxisKind kind);

}  // namespace wg::driver

#pragma once

#include <string_view>

namespace wg {

inline constexpr std::string_view version = WARPGAUGE_VERSION;

}  // namespace wg

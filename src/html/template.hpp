// The page, in two halves. embed.py makes them from page/ at build time.
#pragma once

#include <string_view>

namespace wg::html {

extern const std::string_view before_data;
extern const std::string_view after_data;

}  // namespace wg::html

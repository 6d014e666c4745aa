#pragma once

#include <string>

#include "html/contents.hpp"

namespace wg::html {

/// One HTML file that needs no other, and no network. All text from the inputs is JSON data in it, never markup.
std::string page_of(Contents contents, const Options& options);

}  // namespace wg::html

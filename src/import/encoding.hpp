#pragma once

#include <string>

namespace wg::import {

/// A file's text as UTF-8 without a byte-order mark. Throws InputError for broken UTF-16 or UTF-32.
std::string to_utf8(std::string bytes);

}  // namespace wg::import

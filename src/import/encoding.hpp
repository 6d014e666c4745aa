#pragma once

#include <string>

namespace wg::import {

/// A file's text as UTF-8 without a byte-order mark. Throws InputError for broken UTF-16 or UTF-32.
std::string to_utf8(std::string bytes);

/// Undoes what copying a table from a terminal or a page does: colour codes go, and no-break spaces and full-width
/// digits and brackets become plain ones.
void plain_typography(std::string& text);

}  // namespace wg::import

#pragma once

#include "sass/listing.hpp"

namespace wg::sass {

/// A unified diff, whose hunks start with their addresses. Lines that differ only in registers or in the target of a
/// jump count as equal, unless nothing else differs.
std::vector<std::string> unified_diff(const Instructions& old, const Instructions& now);

}  // namespace wg::sass

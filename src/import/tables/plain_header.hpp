#pragma once

#include <optional>
#include <string_view>

#include "import/tables/sheet.hpp"

namespace wg::import {

/// Finds the header and delimiter of a table whose titles can be anything, below any title or export details.
std::optional<TableStart> find_plain_header(std::string_view text);

/// Whether a row holds units alone, as some tables have below their titles.
bool is_units_row(const Cells& cells);

}  // namespace wg::import

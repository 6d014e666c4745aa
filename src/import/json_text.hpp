// Finds the JSON in a file and hands it to the reader of its format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/formats.hpp"

namespace wg::import {

/// The offset of the first line before `limit` that opens a JSON object or a list of objects.
std::optional<std::size_t> find_json(std::string_view text, std::size_t limit);

/// What stands before `start`, such as a program's output, is ignored.
results::Run read_json(std::string text, std::size_t start, const Source& source);

}  // namespace wg::import

// What compare, ab and gate print with --format json.
#pragma once

#include <string>

namespace wg::html {

bool is_verdicts_file(const std::string& path);

/// The file's JSON, once all that the page relies on has been checked. Throws InputError.
std::string read_verdicts_file(const std::string& path);

}  // namespace wg::html

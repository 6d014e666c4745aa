// What compare, ab and gate print with --format json.
#pragma once

#include <string>
#include <string_view>

namespace wg::html {

/// Looks at both ends of the bytes for the format's name.
bool holds_verdicts(std::string_view bytes);
/// The same for a regular file, of which it reads no more.
bool is_verdicts_file(const std::string& path);

/// The JSON, once all that the page relies on has been checked. Throws an InputError that starts with `name`.
std::string read_verdicts(std::string bytes, const std::string& name);

}  // namespace wg::html

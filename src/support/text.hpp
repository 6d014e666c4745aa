#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wg::text {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with fmt's implementation compiled once and linked statically.
template <class... Args>
std::string format(fmt::format_string<Args...> pattern, Args&&... arguments) {  // NOLINT(*-missing-std-forward)
#if FMT_VERSION >= 100000
  return text::vformat(pattern.get(), fmt::make_format_args(arguments...));
#else
  return text::vformat(pattern, fmt::make_format_args(arguments...));
#endif
}

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string lower_case(std::string_view text);

/// Whether the whole of `text` fits `pattern`, in which `*` stands for any run of characters.
bool matches(std::string_view pattern, std::string_view text);
/// True also where there are no patterns.
bool matches_any(const std::vector<std::string>& patterns, std::string_view text);

/// The number that the whole of `text` spells, if it spells one.
std::optional<double> to_number(std::string_view text);
std::optional<std::int64_t> to_integer(std::string_view text);

/// `text` with each byte that is not part of a UTF-8 character replaced by U+FFFD.
std::string valid_utf8(std::string_view text);

/// `text` on one line with its control characters spelt out, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace wg::text

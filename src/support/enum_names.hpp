// An enum gets its names from a function `names_of(E)` beside it, which lists them in the order of the values.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace wg {

template <class E>
concept NamedEnum = requires(E value) { names_of(value); };

template <NamedEnum E>
constexpr std::string_view name(E value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
constexpr std::optional<E> from_name(std::string_view text) {
  constexpr auto names = names_of(E{});
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (text == names.at(index)) return static_cast<E>(index);
  }
  return std::nullopt;
}

/// "burst, sustained"
template <NamedEnum E>
std::string all_names() {
  std::string list;
  for (const std::string_view each : names_of(E{})) list.append(list.empty() ? "" : ", ").append(each);
  return list;
}

}  // namespace wg

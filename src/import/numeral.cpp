#include "import/numeral.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "support/text.hpp"

namespace wg::import {
namespace {

std::size_t separator_length(std::string_view text, char decimal) {
  if (text[0] == (decimal == '.' ? ',' : '.') || text[0] == ' ' || text[0] == '\'') return 1;
  if (text[0] == decimal) return 0;
  for (const std::string_view wide : {"\u00A0", "\u202F", "\u2019"}) {
    if (text.starts_with(wide)) return wide.size();
  }
  return 0;
}

/// Reads `text` with `decimal` as its mark. Groups of two are India's, and the last group always has three digits.
std::optional<Numeral> read_grouped(std::string_view text, char decimal) {
  std::array<char, 64> plain{};
  if (text.size() > plain.size()) return std::nullopt;
  Numeral numeral;
  std::size_t length = 0;
  std::size_t run = 0;
  char used = '\0';  // the separator so far
  while (!text.empty()) {
    if (is_digit(text[0])) {
      plain[length++] = text[0];
      ++run;
      text.remove_prefix(1);
      continue;
    }
    const std::size_t separator = separator_length(text, decimal);
    if (separator == 0) break;
    if (run > group_digits || run < (numeral.grouped ? 2U : 1U) || plain[0] == '0') return std::nullopt;
    if (std::exchange(used, text[0]) != text[0] && numeral.grouped) return std::nullopt;
    if (text[0] == '.' || text[0] == ',') numeral.mark = mark_of(decimal);
    numeral.grouped = true;
    run = 0;
    text.remove_prefix(separator);
  }
  if (numeral.grouped && run != group_digits) return std::nullopt;
  if (text.starts_with(decimal)) {
    numeral.mark = mark_of(decimal);
    plain[length++] = '.';
    text.remove_prefix(1);
  } else if (text.starts_with('.')) {
    return std::nullopt;
  }
  length += text.copy(plain.data() + length, text.size());
  if (Numeral quick; read_short({plain.data(), length}, quick) && quick.mark != DecimalMark::comma) {
    numeral.value = quick.value;
    return numeral;
  }
  const auto value = text::to_number({plain.data(), length});
  if (!value) return std::nullopt;
  numeral.value = *value;
  return numeral;
}

std::optional<Numeral> read_unsigned(std::string_view text) {
  if (text.empty() || text[0] == '-' || text[0] == '+') return std::nullopt;
  if (Numeral numeral; read_short(text, numeral)) return numeral;
  const bool has_early_comma = std::ranges::count(text.substr(0, group_digits + 1), ',') > 0;
  if (const auto value = has_early_comma ? std::nullopt : text::to_number(text)) {
    const bool has_point = text.find('.') != std::string_view::npos;
    return Numeral{.value = *value, .mark = has_point ? std::optional(DecimalMark::point) : std::nullopt};
  }
  if (!is_digit(text[0])) return std::nullopt;
  const auto numeral = read_grouped(text, '.');
  return numeral ? numeral : read_grouped(text, ',');
}

}  // namespace

std::optional<Numeral> read_numeral(std::string_view text) {
  const bool negative = text.starts_with('-');
  auto numeral = read_unsigned(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (numeral && negative) numeral->value = -numeral->value;
  return numeral;
}

std::string spell_parameter(double value) {
  const bool whole = std::abs(value) < 0x1p63 && std::trunc(value) == value;
  return whole ? std::to_string(static_cast<std::int64_t>(value)) : text::format("{}", value);
}

}  // namespace wg::import

#include "import/numeral.hpp"

#include <array>
#include <cmath>
#include <cstdint>

#include "support/text.hpp"

namespace wg::import {
namespace {

constexpr std::size_t group_digits = 3;
constexpr std::size_t exact_digits = 15;  // so many digits, and ten to that power, are exact in a double
constexpr std::array<double, exact_digits> powers_of_ten{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};

DecimalMark mark_of(char c) { return c == '.' ? DecimalMark::point : DecimalMark::comma; }

/// The usual case in one pass: a few digits with at most one mark among them.
std::optional<Numeral> read_short(std::string_view text) {
  if (text.empty() || text.size() > exact_digits) return std::nullopt;
  std::int64_t digits = 0;
  std::size_t mark_at = text.size();
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      digits = 10 * digits + (text[i] - '0');
    } else if ((text[i] == '.' || text[i] == ',') && mark_at == text.size() && text.size() > 1) {
      mark_at = i;
    } else {
      return std::nullopt;
    }
  }
  if (mark_at == text.size()) return Numeral{.value = static_cast<double>(digits)};
  const std::size_t decimals = text.size() - mark_at - 1;
  return Numeral{.value = static_cast<double>(digits) / powers_of_ten[decimals],
                 .mark = mark_of(text[mark_at]),
                 .ambiguous = decimals == group_digits && mark_at > 0 && mark_at <= group_digits && text[0] != '0'};
}

std::size_t separator_length(std::string_view text, char decimal) {
  if (text[0] == (decimal == '.' ? ',' : '.') || text[0] == ' ' || text[0] == '\'') return 1;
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
  const auto value = text::to_number({plain.data(), length});
  if (!value) return std::nullopt;
  numeral.value = *value;
  return numeral;
}

std::optional<Numeral> read_unsigned(std::string_view text) {
  if (text.empty() || text[0] == '-' || text[0] == '+') return std::nullopt;
  if (const auto numeral = read_short(text)) return numeral;
  if (const auto value = text::to_number(text)) {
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

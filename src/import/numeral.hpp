// Numbers as tools and spreadsheets write them in any locale.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "import/options.hpp"

namespace wg::import {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

struct Numeral {
  double value = 0;                 // may be NaN or infinite
  std::optional<DecimalMark> mark;  // the convention that `value` was read under, if the text depends on one
  bool ambiguous = false;           // as "1,234": under the other convention it is a thousand times `value`
  bool grouped = false;             // it certainly has thousands separators
};

inline constexpr std::size_t group_digits = 3;

constexpr DecimalMark mark_of(char c) { return c == '.' ? DecimalMark::point : DecimalMark::comma; }

std::optional<Numeral> read_numeral(std::string_view text);

/// The usual case of read_numeral, in one pass: a few digits with at most one mark among them. False for all else.
inline bool read_short(std::string_view text, Numeral& numeral) {
  // So many digits, and these powers, are exact in a double, and so their quotient is rounded correctly.
  static constexpr std::array powers_of_ten{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (text.empty() || text.size() > powers_of_ten.size()) return false;
  std::int64_t digits = 0;
  std::size_t at = 0;
  for (; at < text.size() && is_digit(text[at]); ++at) digits = 10 * digits + (text[at] - '0');
  if (at == text.size()) {
    numeral.value = static_cast<double>(digits);
    return true;
  }
  if ((text[at] != '.' && text[at] != ',') || text.size() == 1) return false;
  const std::string_view decimals = text.substr(at + 1);
  for (const char c : decimals) {
    if (!is_digit(c)) return false;
    digits = 10 * digits + (c - '0');
  }
  numeral.value = static_cast<double>(digits) / powers_of_ten[decimals.size()];
  numeral.mark = mark_of(text[at]);
  numeral.ambiguous = decimals.size() == group_digits && at > 0 && at <= group_digits && text[0] != '0';
  return true;
}

/// A parameter's value as it stands in an id: no exponent or ".0" on a whole number, else the shortest exact form.
std::string spell_parameter(double value);

}  // namespace wg::import

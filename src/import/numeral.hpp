// Numbers as tools and spreadsheets write them in any locale.
#pragma once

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

std::optional<Numeral> read_numeral(std::string_view text);

/// A parameter's value as it stands in an id: no exponent or ".0" on a whole number, else the shortest exact form.
std::string spell_parameter(double value);

}  // namespace wg::import

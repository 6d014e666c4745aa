#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace wg::import {

enum class DecimalMark { point, comma };
constexpr auto names_of(DecimalMark /*tag*/) { return std::array{"point", "comma"}; }

/// What a file may leave unsaid. Columns are named as in the file, and matter to plain tables and Vega-Lite alone.
struct Options {
  std::string unit;                 // of values that state none
  std::vector<std::string> axes;    // the columns that hold parameters
  std::vector<std::string> values;  // the columns that hold results
  std::string series;               // the column that says which variant a row belongs to
  std::string speedup;              // a column of speedups over a rival that has no rows of its own
  std::optional<DecimalMark> decimal;
};

}  // namespace wg::import

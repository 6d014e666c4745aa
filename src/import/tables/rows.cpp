#include "import/tables/rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "import/tables/scanner.hpp"
#include "import/values.hpp"
#include "support/enum_names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

constexpr std::size_t quoted_length = 60;  // of a cell in a message

DecimalMark opposite(DecimalMark mark) { return mark == DecimalMark::point ? DecimalMark::comma : DecimalMark::point; }

double value_under(DecimalMark mark, const Numeral& numeral) {
  return numeral.mark == mark ? numeral.value : std::round(1000 * numeral.value);
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace

void Rows::set_header(Header header) {
  if (header.size() > max_columns) fail(text::format("more than the limit of {} columns", max_columns));
  if (header == header_) return;
  header_ = std::move(header);
  columns_.assign(header_.size(), {.mark = given_});
  surveyed_ = false;
}

void Rows::survey() {
  if (std::exchange(surveyed_, true)) return;
  int points = 0;
  int commas = 0;
  for (const Cells& row : preview()) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const auto numeral = read_numeral(row[column]);
      if (!numeral) continue;
      ColumnState& state = columns_[column];
      state.holds_numbers |= !holds(row[column], ",");
      groups_thousands_ |= holds(row[column], ",") && (holds(row[column], ",0") || holds(row[column], "."));
      if (!numeral->mark || numeral->ambiguous) continue;
      if (!state.mark) state.mark = numeral->mark;
      ++(numeral->mark == DecimalMark::point ? points : commas);
    }
  }
  shown_ = given_;
  if (!shown_ && (points == 0) != (commas == 0)) shown_ = points > 0 ? DecimalMark::point : DecimalMark::comma;
}

std::optional<DecimalMark> Rows::likely_mark(std::size_t column, const Numeral& numeral, Doubt doubt) {
  survey();
  if (columns_[column].mark) return columns_[column].mark;
  if (doubt == Doubt::thousands) return opposite(*numeral.mark);
  if (numeral.mark == usual_) return usual_ == shown_ || !shown_ ? usual_ : std::nullopt;
  return shown_;
}

std::optional<double> Rows::any_number(std::string_view part, std::size_t column, Doubt doubt) {
  const auto numeral = read_numeral(part);
  if (!numeral) return std::nullopt;
  if (!numeral->mark) return numeral->value;
  std::optional<DecimalMark>& mark = columns_[column].mark;
  if (!mark) mark = numeral->ambiguous ? likely_mark(column, *numeral, doubt) : numeral->mark;
  if (!mark) {
    fail(column, text::format("{} may be {} or {}; give --decimal point or --decimal comma", part, numeral->value,
                              std::round(1000 * numeral->value)));
  }
  if (!numeral->ambiguous && mark != numeral->mark) {
    if (doubt == Doubt::thousands) return numeral->value;  // ncu writes some figures in no locale
    fail(column, text::format("{} does not fit the decimal {} of {}", part, name(*mark),
                              given_ ? "--decimal" : "the numbers above it"));
  }
  return value_under(*mark, *numeral);
}

std::optional<double> Rows::guess(std::string_view cell, std::size_t column) {
  const auto numeral = read_numeral(cell);
  if (!numeral) return std::nullopt;
  const auto mark = numeral->ambiguous ? likely_mark(column, *numeral, Doubt::ask) : std::nullopt;
  return mark ? value_under(*mark, *numeral) : numeral->value;
}

// A spreadsheet saves both "true" and "True" as "TRUE".
std::string_view Rows::plain_boolean(std::string_view cell) {
  if (cell == "TRUE" || cell == "True") return "true";
  return cell == "FALSE" || cell == "False" ? "false" : cell;
}

double Rows::amount_in(std::string_view part, std::size_t column, Doubt doubt) {
  const auto value = number_in(part, column, doubt);
  if (!value) fail(column, text::format("expected a number, found \"{}\"", part.substr(0, quoted_length)));
  if (!is_amount(*value)) fail(column, amount_fault(*value, part));
  return *value;
}

std::string_view Rows::numeric_parameter(std::size_t column) {
  const std::string_view cell = cells_[column];
  if (!starts_with_number(cell)) return cell;
  // Triton writes every size so.
  const std::size_t point = cell.find_last_not_of('0');
  if (cell[point] == '.' && cell.size() - point != 1 + group_digits && cell[0] > '0' &&
      std::ranges::all_of(cell.substr(0, point), is_digit)) {
    return cell.substr(0, point);
  }
  const auto numeral = read_numeral(cell);
  const bool has_exponent = holds(cell, "e") || holds(cell, "E");
  // "12e45" may be a hash.
  if (!numeral || (has_exponent && !numeral->mark && !holds(cell, "+") && !holds(cell, "-"))) return cell;

  ColumnState& state = columns_[column];
  double value = numeral->value;
  if (numeral->mark) {
    survey();
    const auto mark = numeral->ambiguous ? likely_mark(column, *numeral, Doubt::ask) : numeral->mark;
    const bool has_comma = holds(cell, ",");
    if (!mark ||
        (has_comma && (mark == DecimalMark::point ? !state.holds_numbers && !groups_thousands_ : shown_ != mark)))
      return cell;
    value = value_under(*mark, *numeral);
  }
  if (!(std::abs(value) < 0x1p53)) return cell;
  // "3.10" may be a version, and is not "3.1". Longer runs of zeros come from printf.
  const std::size_t decimals = cell.size() - 1 - cell.find_last_of(".,");
  if (std::trunc(value) != value && !has_exponent && !numeral->grouped && (decimals < 3 || !cell.ends_with('0'))) {
    std::ranges::replace(state.parameter = cell, ',', '.');
  } else {
    state.parameter = spell_parameter(value);
  }
  return state.parameter;
}

void Rows::fail(std::string_view problem) const { throw InputError(text::format("{}: {}", place(), problem)); }

void Rows::fail(std::size_t column, std::string_view problem) const {
  throw InputError(text::format("{}, column \"{}\": {}", place(), header_[column].title, problem));
}

}  // namespace wg::import

// A table's rows, one at a time, and the numbers in them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/numeral.hpp"
#include "import/tables/header.hpp"

namespace wg::import {

/// What "1.234" or "1,234" means if the other cells of its column do not settle it.
enum class Doubt {
  ask,        // go by the rest of the table, then by its delimiter, else throw
  thousands,  // its writer never gives three decimals
};

class Rows {
 public:
  virtual ~Rows() = default;

  /// Moves to the next row. False at the end of the table.
  virtual bool next() = 0;
  /// The current row, if there is one, and some that follow, without moving on.
  virtual std::vector<Cells> preview() const = 0;
  virtual bool is_last() const = 0;

  const Header& header() const { return header_; }
  /// Has a cell for each column.
  const Cells& cells() const { return cells_; }
  /// Empty if the column is absent.
  std::string_view text(ColumnIndex column) const { return column ? cells_[*column] : std::string_view(); }

  /// Absent unless the cell spells a number, which may be NaN or infinite.
  std::optional<double> number(ColumnIndex column, Doubt doubt = Doubt::ask) {
    return column ? number_in(cells_[*column], *column, doubt) : std::nullopt;
  }
  /// The same for part of a cell, or for an earlier cell of the column.
  std::optional<double> number_in(std::string_view part, std::size_t column, Doubt doubt = Doubt::ask) {
    Numeral numeral;
    if (read_short(part, numeral) && (!numeral.mark || numeral.mark == columns_[column].mark)) return numeral.value;
    return any_number(part, column, doubt);
  }

  /// What a previewed cell most likely spells. It never throws for a doubt.
  std::optional<double> guess(std::string_view cell, std::size_t column);

  /// A time or rate, which must be a number, finite and not negative.
  double amount(std::size_t column, Doubt doubt = Doubt::ask) { return amount_in(cells_[column], column, doubt); }
  double amount_in(std::string_view part, std::size_t column, Doubt doubt = Doubt::ask);

  /// The cell as an axis value, so that "1,024", "1024.0" and "1.024e+03" are all "1024". It lasts for this row.
  std::string_view parameter(std::size_t column) {
    const std::string_view cell = cells_[column];
    if (cell.empty()) return cell;
    if (cell[0] == 'T' || cell[0] == 'F') return plain_boolean(cell);
    return cell[0] > '9' || std::ranges::all_of(cell, [](char c) { return is_digit(c); }) ? cell
                                                                                          : numeric_parameter(column);
  }

  /// Throws an InputError that starts with the place.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail(std::size_t column, std::string_view problem) const;

 protected:
  /// `usual` is the mark to assume where nothing in the table shows one.
  Rows(std::optional<DecimalMark> given, std::optional<DecimalMark> usual) : given_(given), usual_(usual) {}
  Rows(const Rows&) = default;

  void set_header(Header header);
  /// "line 12"
  virtual std::string place() const = 0;

  Cells cells_;

 private:
  struct ColumnState {
    std::optional<DecimalMark> mark;
    bool holds_numbers = false;  // and not lists such as "64,128"
    std::string parameter;
  };

  static std::string_view plain_boolean(std::string_view cell);
  std::optional<double> any_number(std::string_view part, std::size_t column, Doubt doubt);
  std::string_view numeric_parameter(std::size_t column);
  void survey();
  std::optional<DecimalMark> likely_mark(std::size_t column, const Numeral& numeral, Doubt doubt);

  Header header_;
  std::vector<ColumnState> columns_;
  std::optional<DecimalMark> given_, usual_, shown_;
  bool surveyed_ = false, groups_thousands_ = false;
};

}  // namespace wg::import

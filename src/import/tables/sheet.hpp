// The tables in a CSV file, a Markdown file or a console log.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "import/tables/rows.hpp"
#include "import/tables/scanner.hpp"

namespace wg::import {

inline constexpr std::string_view delimiters = ",;\t|";

/// Where a header stands.
struct TableStart {
  std::size_t offset = 0;
  char delimiter = ',';
};

using Recognizer = std::function<bool(const Header&)>;

/// The first line that `recognizes` accepts as a header, among those that start before `limit`.
std::optional<TableStart> find_header(std::string_view text, std::size_t limit, const Recognizer& recognizes);

class Sheet final : public Rows {
 public:
  /// With a recognizer, text and other tables may stand between the tables that it accepts. Without one, all that
  /// follows is one table, whose header may be repeated.
  Sheet(std::string_view text, TableStart start, Recognizer recognizes, std::optional<DecimalMark> decimal);

  bool next() override;
  std::vector<Cells> preview() const override;
  bool is_last() const override { return !Sheet(*this).next(); }
  /// Once `next` is false: moves to the following table, if there is one.
  bool next_table();

  /// The text between the last row of the previous table and this table's header.
  std::string_view caption() const { return caption_; }
  /// Lets this table's rows end after `count` cells.
  void allow_short_rows(std::size_t count) { min_width_ = count; }
  /// Puts the current row, which holds units, into the header's brackets.
  void take_units();

 private:
  enum class Line { row, header, other };

  std::string place() const override;
  void start_table();
  bool fits() const;
  Line classify();
  void require_prose() const;
  void require_whole_last_cell();

  std::string_view text_, caption_;
  Scanner scanner_;
  Recognizer recognizes_;
  Cells titles_;
  std::size_t first_titled_ = 0;
  std::size_t min_width_ = 0;
  std::size_t foreign_width_ = 0;                                 // of the unwanted table that is being passed over
  std::size_t table_end_ = 0;                                     // offset after the last row
  std::optional<std::size_t> fewest_decimals_, padded_decimals_;  // in the last column
  bool on_row_ = false, on_header_ = false, after_break_ = false, in_prose_ = false;
};

}  // namespace wg::import

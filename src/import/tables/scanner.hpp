// Splits delimited text into rows of cells.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "import/tables/header.hpp"

namespace wg::import {

/// Cells are trimmed and unquoted. They live as long as the text and some copy of the scanner.
class Scanner {
 public:
  Scanner(std::string_view text, std::size_t offset, char delimiter)
      : text_(text), next_(offset), delimiter_(delimiter) {}

  /// False at the end of the text. A row is cut off after max_columns + 1 cells.
  bool next(Cells& cells);

  char delimiter() const { return delimiter_; }
  /// The last row as it stands in the text, without its line end.
  std::string_view row() const { return text_.substr(start_, end_ - start_); }
  bool row_has_line_end() const { return end_ < text_.size(); }
  bool quote_is_open() const { return quote_is_open_; }
  std::size_t row_offset() const { return start_; }
  /// The last row's line, counted from 1. Slow.
  std::size_t line() const;

 private:
  const char* quoted_cell(const char* opening, Cells& cells);

  std::string_view text_;
  std::size_t start_ = 0, end_ = 0, next_;
  char delimiter_;
  bool quote_is_open_ = false;
  std::shared_ptr<std::deque<std::string>> unescaped_ = std::make_shared<std::deque<std::string>>();
};

/// Whether a cell starts like a number: "12", "-.5", "3.1 us".
bool starts_with_number(std::string_view cell);

/// Whether no cell does, as in a header.
bool is_wordy(const Cells& cells);

/// Whether a row holds nothing, or only rules and fences such as Markdown's "---" and "```".
bool is_blank(const Cells& cells);

}  // namespace wg::import

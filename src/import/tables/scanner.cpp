#include "import/tables/scanner.hpp"

#include <algorithm>
#include <cstring>

#include "import/numeral.hpp"

namespace wg::import {
namespace {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

const char* skip_spaces(const char* at, const char* end) {
  while (at != end && *at == ' ') ++at;
  return at;
}

std::string_view trimmed(const char* first, const char* last) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  while (first != last && is_space(*first)) ++first;
  while (first != last && is_space(last[-1])) --last;
  return {first, last};
}

}  // namespace

bool Scanner::next(Cells& cells) {
  if (next_ >= text_.size()) return false;
  cells.clear();
  start_ = next_;
  const char delimiter = delimiter_;
  const char* const end = text_.data() + text_.size();
  const char* at = text_.data() + start_;
  for (;; ++at) {
    at = skip_spaces(at, end);
    if (at != end && *at == '"') {
      at = quoted_cell(at, cells);
    } else {
      const char* const first = at;
      while (at != end && *at != delimiter && !is_line_end(*at)) ++at;
      const std::string_view cell = trimmed(first, at);
      cells.emplace_back(cell.data(), cell.size());
    }
    if (at == end || *at != delimiter) break;
    if (cells.size() > max_columns) {
      at = std::find_if(at, end, is_line_end);
      break;
    }
  }
  end_ = static_cast<std::size_t>(at - text_.data());
  next_ = end_ + (text_.substr(end_).starts_with("\r\n") ? 2 : 1);
  return true;
}

// A quote closes the cell only where the cell can end: some tools do not double the quotes within their text.
const char* Scanner::quoted_cell(const char* opening, Cells& cells) {
  const char* const end = text_.data() + text_.size();
  bool has_doubled_quotes = false;
  for (const char* at = opening + 1;; ++at) {
    at = static_cast<const char*>(std::memchr(at, '"', static_cast<std::size_t>(end - at)));
    if (at == nullptr) {
      quote_is_open_ = true;
      cells.emplace_back(opening, end);
      return end;
    }
    if (at + 1 != end && at[1] == '"') {
      has_doubled_quotes = true;
      ++at;
      continue;
    }
    const char* const after = skip_spaces(at + 1, end);
    if (after != end && *after != delimiter_ && !is_line_end(*after)) continue;

    std::string_view cell = trimmed(opening + 1, at);
    if (has_doubled_quotes) {
      std::string& plain = unescaped_->emplace_back();
      for (std::size_t i = 0; i < cell.size(); i += cell.substr(i).starts_with("\"\"") ? 2U : 1U) plain += cell[i];
      cell = plain;
    }
    cells.emplace_back(cell.data(), cell.size());
    return after;
  }
}

std::size_t Scanner::line() const {
  std::size_t line = 1;
  for (std::size_t at = 0; at < start_; ++at) {
    if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) ++line;
  }
  return line;
}

bool starts_with_number(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.starts_with('.')) cell.remove_prefix(1);
  return !cell.empty() && is_digit(cell[0]);
}

bool is_wordy(const Cells& cells) { return std::ranges::none_of(cells, starts_with_number); }

bool is_blank(const Cells& cells) {
  if (cells.front().starts_with("```")) return true;
  return std::ranges::all_of(cells, [](std::string_view cell) {
    return std::ranges::all_of(cell, [](char c) { return c == '-' || c == ':' || c == '='; });
  });
}

}  // namespace wg::import

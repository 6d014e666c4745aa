#include "import/tables/sheet.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace wg::import {
namespace {

constexpr std::size_t preview_bytes = 1 << 16;
constexpr std::size_t min_header_cells = 3;  // fewer may be a sentence with a comma

std::size_t decimals_of(std::string_view cell) {
  const auto mark = std::find_if_not(cell.rbegin(), cell.rend(), [](char c) { return is_digit(c); });
  return mark != cell.rend() && (*mark == '.' || *mark == ',') ? static_cast<std::size_t>(mark - cell.rbegin()) : 0;
}

}  // namespace

std::optional<TableStart> find_header(std::string_view text, std::size_t limit, const Recognizer& recognizes) {
  constexpr std::size_t longest_header = 1 << 20;
  Cells cells;
  for (std::size_t offset = 0; offset < std::min(limit, text.size());) {
    const std::string_view rest = text.substr(offset, longest_header);
    const std::string_view line(rest.begin(),
                                std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }));
    for (const char delimiter : delimiters) {
      if (line.find(delimiter) == std::string_view::npos) continue;
      Scanner scanner(line, 0, delimiter);
      const bool is_mostly_words =
          scanner.next(cells) && 4 * std::ranges::count_if(cells, starts_with_number) <= std::ssize(cells);
      if (is_mostly_words && recognizes(Header(cells))) {
        return TableStart{.offset = offset, .delimiter = delimiter};
      }
    }
    offset += line.size() + 1;
  }
  return std::nullopt;
}

Sheet::Sheet(std::string_view text, TableStart start, Recognizer recognizes, std::optional<DecimalMark> decimal)
    : Rows(decimal, start.delimiter == ';' ? std::nullopt : std::optional(DecimalMark::point)),
      text_(text),
      scanner_(text, start.offset, start.delimiter),
      recognizes_(std::move(recognizes)) {
  scanner_.next(cells_);
  start_table();
}

void Sheet::start_table() {
  caption_ = text_.substr(table_end_, scanner_.row_offset() - table_end_);
  table_end_ = scanner_.row_offset() + scanner_.row().size();
  if (cells_ != titles_) set_header(Header(titles_ = cells_));
  first_titled_ = static_cast<std::size_t>(std::ranges::find_if_not(cells_, &std::string_view::empty) - cells_.begin());
  min_width_ = header().size();
  foreign_width_ = 0;
  on_header_ = after_break_ = in_prose_ = false;
}

bool Sheet::next_table() {
  if (!on_header_) return false;
  start_table();
  return true;
}

void Sheet::take_units() {
  Header with_units = header();
  for (std::size_t column = 0; column < with_units.size(); ++column) {
    if (cells_[column].empty()) continue;
    const Column unit(cells_[column]);
    with_units[column].bracket = unit.name.empty() ? unit.bracket : unit.title;
  }
  set_header(std::move(with_units));
}

bool Sheet::fits() const {
  if (cells_.size() <= header().size()) return cells_.size() >= min_width_;
  return std::all_of(cells_.begin() + std::ssize(header()), cells_.end(), [](auto cell) { return cell.empty(); });
}

// A line of the wrong width is a damaged row, unless it looks nothing like one.
void Sheet::require_prose() const {
  const std::string_view line = text::trim(scanner_.row());
  const bool is_comment = line.starts_with('#') || line.starts_with("==");
  const bool starts_like_row = starts_with_number(line) || line.starts_with('"') || line.starts_with('|');
  const bool ends_rows = !starts_like_row && scanner_.row_has_line_end() && cells_.size() < min_header_cells;
  if (is_comment || (recognizes_ && (in_prose_ ? 2 * cells_.size() <= min_width_ : ends_rows))) return;
  const bool is_cut = cells_.size() < min_width_ && !scanner_.row_has_line_end();
  fail(text::format("the header has {} cells and this row has {}{}", header().size(), cells_.size(),
                    is_cut ? "; the file is cut short" : ""));
}

// A file that is cut within its last number still has all its cells. It shows only where numbers are padded to one
// length, which a zero at the end of any of them proves.
void Sheet::require_whole_last_cell() {
  const std::size_t decimals = decimals_of(cells_.back());
  const auto is_padded = [&](std::string_view cell) {
    return cell.ends_with('0') && decimals_of(cell) == fewest_decimals_;
  };
  if (!scanner_.row_has_line_end() && fewest_decimals_ >= 2 && decimals < fewest_decimals_ &&
      (padded_decimals_ == fewest_decimals_ || std::ranges::any_of(cells_, is_padded))) {
    fail("the last number is shorter than those above it: the file is cut short, or else lacks its last line end");
  }
  if (cells_.back().empty()) return;
  fewest_decimals_ = std::min(fewest_decimals_.value_or(decimals), decimals);
  if (cells_.back().ends_with('0')) padded_decimals_ = decimals;
}

Sheet::Line Sheet::classify() {
  if (scanner_.quote_is_open()) fail("a quote is never closed; the file may be cut short");
  if (is_blank(cells_) || (!recognizes_ && cells_.front().starts_with("# "))) return Line::other;
  const bool row_fits = fits();
  const bool titled = first_titled_ < cells_.size() && !cells_[first_titled_].empty();
  if (titled && (after_break_ || !row_fits || cells_[first_titled_] == titles_[first_titled_])) {
    if (cells_ == titles_) return Line::header;
    if (recognizes_ && cells_.size() >= min_header_cells && is_wordy(cells_)) {
      if (recognizes_(Header(cells_))) return Line::header;
      // A row that reports an error has no numbers either, but it has gaps.
      if (after_break_ && std::none_of(cells_.begin() + 1, cells_.end() - 1, [](auto cell) { return cell.empty(); })) {
        foreign_width_ = cells_.size();
        in_prose_ = true;
        return Line::other;
      }
    }
  }
  if (cells_.size() == foreign_width_) return Line::other;
  if (row_fits) return Line::row;
  require_prose();
  in_prose_ = true;
  return Line::other;
}

bool Sheet::next() {
  on_row_ = false;
  while (!on_header_ && scanner_.next(cells_)) {
    const Line line = classify();
    after_break_ = line == Line::other;
    on_header_ = line == Line::header;
    if (line == Line::row) {
      if (!recognizes_) require_whole_last_cell();
      cells_.resize(header().size());
      table_end_ = scanner_.row_offset() + scanner_.row().size();
      foreign_width_ = 0;
      in_prose_ = false;
      return on_row_ = true;
    }
    if (on_header_ && !recognizes_) on_header_ = false;
  }
  return false;
}

std::vector<Cells> Sheet::preview() const {
  constexpr std::size_t min_rows = 8;
  Sheet ahead(*this);
  std::vector<Cells> rows;
  if (on_row_) rows.push_back(cells_);
  while ((rows.size() < min_rows || ahead.table_end_ < table_end_ + preview_bytes) && ahead.next()) {
    rows.push_back(ahead.cells_);
  }
  return rows;
}

std::string Sheet::place() const { return text::format("line {}", scanner_.line()); }

}  // namespace wg::import

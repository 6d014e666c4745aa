#include "import/tables/plain_header.hpp"

#include <algorithm>

#include "import/tables/profile.hpp"

namespace wg::import {
namespace {

constexpr std::size_t lines_searched = 300;
constexpr std::size_t bytes_searched = 1 << 20;

struct Line {
  std::size_t offset = 0;
  std::size_t width = 0;
  std::size_t filled = 0;
  bool has_number = false;
  bool starts_with_word = false;
};

struct Candidate {
  TableStart start;
  std::size_t columns = 0;
  std::size_t rows = 0;

  bool names_result = false;

  auto merit() const { return std::pair(names_result, columns * rows); }
};

/// "12" and "3.5 us" are data; "4bit" and "2x faster" may be titles.
bool is_figure(std::string_view cell) {
  if (!starts_with_number(cell)) return false;
  const std::size_t unit = std::min(cell.find_first_not_of("0123456789+-., "), cell.size());
  return read_numeral(cell) || parse_unit(cell.substr(unit));
}

std::vector<Line> lines_of(std::string_view text, char delimiter) {
  std::vector<Line> lines;
  Scanner scanner(text, 0, delimiter);
  for (Cells cells; lines.size() < lines_searched && scanner.next(cells);) {
    const bool follows_titles =
        cells.size() > 1 && !lines.empty() && !lines.back().has_number && lines.back().filled == cells.size();
    if (is_blank(cells) || (follows_titles && is_units_row(cells))) continue;
    const auto first = std::ranges::find_if_not(cells, &std::string_view::empty);
    lines.push_back({.offset = scanner.row_offset(),
                     .width = cells.size(),
                     .filled = cells.size() - static_cast<std::size_t>(std::ranges::count(cells, std::string_view())),
                     .has_number = std::ranges::any_of(cells, is_figure),
                     .starts_with_word = !is_figure(*first)});
    if (lines.size() < 2 || lines.back().has_number || lines.end()[-2].has_number) continue;
    // Words below words are a first row whose results are missing, or else the line above was no header.
    const auto above = lines.end() - 2;
    const bool has_gaps = lines.back().filled < above->filled ||
                          std::ranges::any_of(cells, [](auto cell) { return !cell.empty() && is_missing(cell); });
    lines.back().has_number = has_gaps && above->width == cells.size();
    if (!lines.back().has_number) lines.erase(above);
  }
  return lines;
}

/// Each line of words that rows with numbers follow. Failing that, the first line, since series may be named "128".
std::vector<Candidate> candidates(std::string_view text, char delimiter) {
  const std::vector<Line> lines = lines_of(text, delimiter);
  const auto candidate_at = [&](std::size_t at) {
    std::size_t end = at + 1;
    while (end < lines.size() && (lines[end].width == lines[at].width || lines[end].filled == lines[at].filled)) ++end;
    Scanner scanner(text, lines[at].offset, delimiter);
    Cells titles;
    scanner.next(titles);
    return Candidate{.start = {.offset = lines[at].offset, .delimiter = delimiter},
                     .columns = lines[at].filled,
                     .rows = end - at - 1,
                     .names_result = std::ranges::any_of(Header(titles), names_result)};
  };
  std::vector<Candidate> found;
  for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
    if (!lines[at].has_number && lines[at + 1].has_number) found.push_back(candidate_at(at));
  }
  if (found.empty() && lines.size() > 1 && lines[0].starts_with_word && lines[1].has_number &&
      !lines[1].starts_with_word) {
    found.push_back(candidate_at(0));
  }
  std::erase_if(found, [&](const Candidate& candidate) {
    const std::string_view rest = text.substr(candidate.start.offset);
    const bool is_split_otherwise = rest.find_first_of(delimiters) < rest.find_first_of("\r\n");
    return candidate.rows == 0 || (candidate.columns == 1 && is_split_otherwise);
  });
  return found;
}

}  // namespace

bool is_units_row(const Cells& cells) {
  return is_wordy(cells) && std::ranges::any_of(cells, [](std::string_view cell) {
           const Column unit(cell);
           return parse_unit(unit.name.empty() ? unit.bracket : unit.title).has_value();
         });
}

std::optional<TableStart> find_plain_header(std::string_view text) {
  std::optional<Candidate> best;
  for (const char delimiter : delimiters) {
    const std::string_view head = text.substr(0, bytes_searched);
    if (best && head.find(delimiter) == std::string_view::npos) continue;
    const std::vector<Candidate> found = candidates(head, delimiter);
    if (found.empty()) continue;
    Candidate chosen = std::ranges::max(found, {}, &Candidate::merit);
    // What stands above it is passed over only if it is mere names and values, so that no table is lost unseen.
    chosen.start = std::ranges::find_if(found, [&](const Candidate& earlier) {
                     return earlier.names_result || earlier.columns >= 3 ||
                            (!chosen.names_result && earlier.columns >= chosen.columns);
                   })->start;
    if (!best || chosen.merit() > best->merit()) best = chosen;
  }
  return best ? std::optional(best->start) : std::nullopt;
}

}  // namespace wg::import

#include "import/tables/profile.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "import/tables/scanner.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

constexpr std::string_view word_breaks = " _-.:()[]";

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = text.find_first_not_of(word_breaks); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(word_breaks, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(word_breaks, end);
  }
  return words;
}

bool is_time_word(std::string_view key) {
  return is_one_of(key, {"time", "times", "runtime", "walltime", "latency", "duration", "elapsed", "timing"});
}

std::optional<Statistic> statistic_of(std::string_view key) {
  if (is_one_of(key, {"mean", "avg", "average"})) return Statistic::mean;
  if (is_one_of(key, {"median", "med", "p50"})) return Statistic::median;
  if (is_one_of(key, {"min", "minimum", "best"})) return Statistic::minimum;
  if (is_one_of(key, {"std", "stdev", "stddev", "sd"})) return Statistic::deviation;
  if (is_one_of(key, {"variance", "iqr", "mad", "cv", "ci", "ci95", "sem", "stderr", "noise"}))
    return Statistic::spread;
  const bool is_percentile = key.size() > 1 && key[0] == 'p' && std::ranges::all_of(key.substr(1), is_digit);
  if (is_percentile || is_one_of(key, {"max", "maximum", "worst", "total", "q1", "q3"})) return Statistic::other;
  return std::nullopt;
}

/// Finds the unit among a title's words, as in "cublas_ms", "GB per s" or "Triton-GB/s-min", and takes it out.
std::optional<Unit> take_unit(std::string& title) {
  constexpr std::size_t longest = 3;  // words: "items per second"
  const std::vector<std::string_view> words = words_of(title);
  const bool names_time = std::ranges::any_of(
      words, [](auto word) { return is_time_word(key_of(word)) || statistic_of(key_of(word)) == Statistic::mean; });
  for (std::size_t end = words.size(); end > 0; --end) {
    for (std::size_t first = end - std::min(end, longest); first < end; ++first) {
      const std::string_view phrase(words[first].begin(), words[end - 1].end());
      const std::string key = key_of(phrase);
      // Alone, "S" and "NS" are sizes, and "flops" is a count.
      const bool doubtful = key == "s" || phrase == "NS" || is_one_of(key, {"ps", "flops", "ops", "tops", "pops"});
      const bool is_rate = key == "tops" && words.size() == 1;
      auto unit = !doubtful || is_rate || (names_time && key.size() <= 2) ? parse_unit(phrase) : std::nullopt;
      if (!unit) continue;
      const std::size_t from = first > 0 ? static_cast<std::size_t>(words[first - 1].end() - title.data()) : 0;
      title.erase(from, static_cast<std::size_t>(phrase.end() - title.data()) - from);
      title.erase(0, title.find_first_not_of(word_breaks));
      return unit;
    }
  }
  return std::nullopt;
}

void read_title(const Column& column, Profile& profile) {
  std::string bracket = column.bracket;
  profile.unit = parse_unit(bracket);
  if (!profile.unit) profile.unit = parse_unit(Column(bracket).bracket);  // Triton's "Torch (Time (s))"
  if (!profile.unit) profile.unit = take_unit(bracket);
  profile.name = profile.unit || bracket.empty() ? column.name : column.title;
  if (std::string rest = profile.name; const auto unit = take_unit(rest)) {
    if (!profile.unit) profile.unit = unit;
    if (profile.unit == unit) profile.name = rest;
  }
  for (const std::string_view word : words_of(profile.name)) {
    const std::string key = key_of(word);
    profile.names_rate |= is_one_of(key, {"throughput", "bandwidth"});
    profile.names_outcome |=
        profile.names_rate || is_one_of(key, {"speedup", "slowdown", "efficiency", "utilization", "error"});
    profile.names_setting |= is_one_of(key, {"delay", "timeout", "interval", "period", "budget", "window", "limit"});
    if (const auto statistic = statistic_of(key)) {
      profile.statistic = std::max(profile.statistic, *statistic);
      profile.names_time |= statistic == Statistic::mean && words_of(profile.name).size() == 1;
    } else if (is_time_word(key)) {
      profile.names_time = true;
    } else {
      profile.stem += key + ' ';
    }
  }
}

/// Whether so many significant digits spell `value`.
bool fits_digits(double value, int digits) { return text::to_number(text::format("{:.{}g}", value, digits)) == value; }

void read_cells(Rows& table, const std::vector<Cells>& rows, std::size_t column, Profile& profile) {
  constexpr std::size_t rows_judged = 256;
  std::size_t filled = 0;
  std::size_t numbers = 0;
  std::size_t with_units = 0;
  std::size_t units = 0;
  std::set<double> distinct;
  for (std::size_t row = 0; row < rows.size(); row += row < rows_judged ? 1 : rows.size() / rows_judged) {
    const std::string_view cell = rows[row][column];
    if (is_missing(cell)) continue;
    ++filled;
    if (const auto value = table.guess(cell, column)) {
      ++numbers;
      if (std::isfinite(*value)) distinct.insert(*value);
      profile.has_point |= cell.find_first_of(".,") != std::string_view::npos && read_numeral(cell)->value == *value &&
                           !read_numeral(cell)->grouped;
    } else if (parse_unit(starts_with_number(cell) ? split_figure(cell).second : cell)) {
      ++(starts_with_number(cell) ? with_units : units);
    }
  }
  const auto is_whole = [](double value) { return std::trunc(value) == value; };
  profile.is_empty = filled == 0;
  profile.is_numeric = 2 * numbers > filled;
  profile.has_units = 2 * with_units > filled;
  profile.holds_units = 2 * units > filled;
  profile.has_fraction = !std::ranges::all_of(distinct, is_whole);
  profile.has_point |= profile.has_fraction;
  profile.has_noise =
      std::ranges::any_of(distinct, [&](double value) { return !is_whole(value * 0x1p20) && !fits_digits(value, 3); });
  profile.is_round =
      std::ranges::all_of(distinct, [&](double value) { return is_whole(value) || fits_digits(value, 2); });
  profile.is_sweep = profile.is_round || 2 * distinct.size() <= numbers;
}

}  // namespace

std::pair<std::string_view, std::string_view> split_figure(std::string_view cell) {
  const std::size_t unit = cell.find_last_of("0123456789") + 1;
  return {cell.substr(0, unit), text::trim(cell.substr(unit))};
}

bool is_missing(std::string_view cell) {
  constexpr std::size_t longest = 8;
  if (cell.size() > longest || starts_with_number(cell)) return false;
  return is_one_of(key_of(cell), {"", "na", "null", "none", "oom", "skip", "skipped"});
}

bool names_result(const Column& column) {
  Profile profile;
  read_title(column, profile);
  return profile.unit || profile.names_time;
}

bool is_total(std::string_view cell) { return is_one_of(cell, {"Total", "total", "TOTAL", "Totals", "Grand Total"}); }

std::vector<Profile> profile_columns(Rows& rows) {
  std::vector<Cells> preview = rows.preview();
  if (preview.size() > 2 && is_total(preview.back().front())) preview.pop_back();
  std::vector<Profile> profiles(rows.header().size());
  for (std::size_t column = 0; column < profiles.size(); ++column) {
    read_title(rows.header()[column], profiles[column]);
    read_cells(rows, preview, column, profiles[column]);
    profiles[column].names_setting &= !profiles[column].has_noise;  // a series may be named "sliding window"
  }
  return profiles;
}

}  // namespace wg::import

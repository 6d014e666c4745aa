#include "report/comparison_page.hpp"

#include <algorithm>
#include <map>

#include "support/text.hpp"
#include "support/units.hpp"
#include "verdict/overview.hpp"

namespace wg::report {
namespace {

using verdict::Change;
using verdict::Comparison;
using verdict::Row;
using verdict::Verdict;

// With Markdown's escapes, a brief page stays under GitHub's 65,536 characters for a comment.
constexpr std::size_t brief_rows = 40;
constexpr std::size_t brief_items = 10;
constexpr std::size_t brief_text_bytes = 320;

std::string shortened(std::string text, bool whole) {
  if (whole || markdown_text(text).size() <= brief_text_bytes) return text;
  std::size_t end = std::min(text.size(), brief_text_bytes);
  while (end > 0 && ((text[end] & 0xC0) == 0x80 || markdown_text(text.substr(0, end)).size() > brief_text_bytes)) --end;
  return text.substr(0, end) + "…";
}

std::string signed_percent(double fraction) { return text::format("{:+.2f}%", 100 * fraction); }

std::string interval(const Change& change) {
  return text::format("[{}, {}]", signed_percent(change.low), signed_percent(change.high));
}

Tone tone_of(ExitCode code) {
  if (code == ExitCode::passed) return Tone::good;
  return code == ExitCode::failed ? Tone::bad : Tone::doubtful;
}

std::string headline(const Comparison& comparison) {
  constexpr std::array outcomes{"Passed", "Failed", "Inconclusive"};
  std::vector<std::string> parts;
  for (const auto& [each, count] : counts(comparison)) parts.push_back(text::format("{} {}", count, name(each)));
  const auto geomean = geomean_change(comparison);
  return text::format("{}: {}. {}", outcomes.at(static_cast<std::size_t>(comparison.exit_code())),
                      parts.empty() ? "no cases" : text::join(parts, ", "),
                      geomean ? text::format("Geomean {} in time; margin {:.4g}%.", signed_percent(*geomean),
                                             100 * comparison.rules.margin)
                              : "No case could be compared.");
}

std::string gathering_line(const verdict::Gathering& gathering, Verdict which) {
  std::vector<std::string> where;
  for (const results::Label& axis : gathering.where) where.push_back(axis.name + "=" + units::axis_value(axis.value));
  const std::string elsewhere = gathering.outside > 0 ? text::format(", and {} elsewhere", gathering.outside) : "";
  return text::format("{}: {} {} ({} of the {} cases there{})", name(which), gathering.outside > 0 ? "mostly" : "only",
                      text::join(where, ", "), gathering.inside, gathering.region, elsewhere);
}

std::vector<std::string> summary_lines(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const Verdict which : {Verdict::slow, Verdict::fast}) {
    if (const auto found = gathering(comparison, which)) lines.push_back(gathering_line(*found, which));
  }
  if (!comparison.differences.empty()) lines.push_back("Differs: " + text::join(comparison.differences, "; "));
  std::vector<std::string> shared;
  for (const results::Label& label : comparison.shared_setting) {
    if (label.name != "card") shared.push_back(label.name == "device" ? label.value : label.name + " " + label.value);
  }
  if (!shared.empty()) lines.push_back("Both: " + text::join(shared, ", "));
  if (!comparison.old_origin.empty()) lines.push_back("Old: " + comparison.old_origin);
  if (!comparison.new_origin.empty()) lines.push_back("New: " + comparison.new_origin);
  return lines;
}

/// Empty where the span tells nothing that the busy time does not.
Cell span_cell(const Row& row) {
  constexpr double distinct_from = 1.01;
  if (!row.span) return {};
  const Change& span = *row.span;
  if (span.old_value < distinct_from * row.busy->old_value && span.new_value < distinct_from * row.busy->new_value)
    return {};
  const bool flagged = span.verdict == Verdict::slow || span.verdict == Verdict::fast;
  return {signed_percent(span.fraction()) + (flagged ? text::format(" {}", name(span.verdict)) : ""),
          span.verdict == Verdict::slow ? Tone::bad : Tone::plain};
}

std::string remarks(const Row& row) {
  return row.explanation + (row.explanation.empty() || row.reason.empty() ? "" : "; ") + row.reason;
}

std::vector<Cell> cells_of(const Row& row, double usual_margin, bool whole) {
  const bool plain = row.exit_code() == ExitCode::passed && row.verdict != Verdict::fast;
  std::vector<Cell> cells{{std::string(name(row.verdict)), plain ? Tone::plain : tone_of(row.exit_code())},
                          {shortened(row.name.short_id(), whole)}};
  if (const auto& busy = row.busy) {
    cells.insert(cells.end(), {{shortened(figure(busy->old_value, row.unit), whole)},
                               {shortened(figure(busy->new_value, row.unit), whole)},
                               {signed_percent(busy->fraction())},
                               {interval(*busy)},
                               {busy->margin != usual_margin ? units::percent(busy->margin, 1) : ""},
                               span_cell(row)});
  }
  cells.resize(8);
  cells.push_back({shortened(remarks(row), whole)});
  return cells;
}

/// The verdicts share the room, so that many rows of one do not hide another. SAME gets none.
std::vector<const Row*> worst_of_each_verdict(const std::vector<const Row*>& sorted) {
  std::map<Verdict, std::size_t> counts, room;
  for (const Row* row : sorted) ++counts[row->verdict];
  counts.erase(Verdict::same);
  for (std::size_t rank = 0, left = brief_rows; rank < brief_rows; ++rank) {
    for (const auto& [each, count] : counts) {
      if (rank >= count || left == 0) continue;
      ++room[each];
      --left;
    }
  }
  std::vector<const Row*> kept;
  for (const Row* row : sorted) {
    if (room[row->verdict] == 0) continue;
    --room[row->verdict];
    kept.push_back(row);
  }
  return kept;
}

void add_list(Page& page, std::vector<std::string> items, bool whole) {
  if (!whole && items.size() > brief_items) {
    items[brief_items - 1] = text::format("and {} more", items.size() - brief_items + 1);
    items.resize(brief_items);
  }
  for (std::string& item : items) item = shortened(std::move(item), whole);
  page.list(items);
}

}  // namespace

std::string figure(double value, std::string_view unit) {
  return unit == "s" ? units::duration(value) : text::format("{:.6g} {}", value, unit);
}

std::string finding(const Row& row) {
  if (!row.busy) return row.reason;
  return text::format("{} {} against a margin of {}{}{}", signed_percent(row.busy->fraction()), interval(*row.busy),
                      units::percent(row.busy->margin, 1), remarks(row).empty() ? "" : "; ", remarks(row));
}

void describe(Page& page, const Comparison& comparison, bool all_rows) {
  page.paragraph(headline(comparison), tone_of(comparison.exit_code()));
  add_list(page, summary_lines(comparison), all_rows);

  std::vector<const Row*> rows = worst_first(comparison);
  if (!all_rows && rows.size() > brief_rows) rows = worst_of_each_verdict(rows);
  Table table{.columns = {{"verdict"}, {"case"}}};
  for (const char* title : {"old", "new", "change", "95% interval", "margin", "span"}) {
    table.columns.push_back({title, Align::right});
  }
  table.columns.push_back({"remarks"});
  for (const Row* row : rows) table.rows.push_back(cells_of(*row, comparison.rules.margin, all_rows));
  table.drop_empty_columns();
  if (!rows.empty()) page.table(table);
  if (rows.size() < comparison.rows.size()) {
    page.paragraph(text::format("--all shows the other {} rows.", comparison.rows.size() - rows.size()));
  }
  add_list(page, comparison.notes, all_rows);
}

}  // namespace wg::report

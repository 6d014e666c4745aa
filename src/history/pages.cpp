#include "history/pages.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "report/comparison_page.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::history {
namespace {

using report::Align;
using report::Cell;
using report::Page;
using report::Table;
using report::Tone;

constexpr std::size_t brief_runs = 10, brief_trends = 100, brief_changes = 20, brief_steps = 10;

std::string counted(std::size_t count, std::string_view noun) {
  return text::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Cell change_cell(double change) {
  return {text::format("{:+.2f}%", 100 * change), change > 0 ? Tone::bad : Tone::good};
}

void add_table(Page& page, Table table, std::size_t limit, bool all_rows) {
  const std::size_t hidden = all_rows ? 0 : table.rows.size() - std::min(limit, table.rows.size());
  table.rows.resize(table.rows.size() - hidden);
  table.drop_empty_columns();
  page.table(table);
  if (hidden > 0) page.paragraph(text::format("--all shows {} more.", hidden));
}

/// Names a trend, with its device and method only where others differ in them.
class Namer {
 public:
  explicit Namer(const History& history)
      : devices_differ_(differ(history, &Trend::device)), methods_differ_(differ(history, &Trend::method)) {}

  std::string operator()(const Trend& trend) const {
    return trend.name.short_id() + (devices_differ_ && !trend.device.empty() ? " on " + trend.device : "") +
           (methods_differ_ ? " (" + trend.method + ")" : "");
  }

 private:
  static bool differ(const History& history, std::string Trend::* field) {
    return std::ranges::adjacent_find(history.trends, std::not_equal_to{}, field) != history.trends.end();
  }
  bool devices_differ_, methods_differ_;
};

/// Each bar is the median of a stretch of runs. The scale spans 5% at least, so that a calm trend looks flat.
std::string sparkline(const Trend& trend) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t most_bars = 24;
  constexpr double least_range = 0.05;
  const std::size_t count = trend.points.size(), width = std::min(count, most_bars);
  std::vector<std::optional<double>> heights;
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (std::size_t bar = 0; bar < width; ++bar) {
    std::vector<double> values;
    for (std::size_t at = bar * count / width; at < (bar + 1) * count / width; ++at) {
      if (trend.points[at].status == results::Status::ok) values.push_back(trend.points[at].value);
    }
    std::ranges::sort(values);
    const auto height =
        heights.emplace_back(values.empty() ? std::nullopt : std::optional(std::log(values[values.size() / 2])));
    if (height) low = std::min(low, *height), high = std::max(high, *height);
  }
  std::string line;
  for (const auto& height : heights) {
    const double share = height ? (*height - low) / std::max(least_range, high - low) : 0;
    line += height ? bars.at(static_cast<std::size_t>(std::lround(share * (bars.size() - 1)))) : "·";
  }
  return line;
}

Table run_table(const History& history) {
  Table table{
      .columns = {{"run", Align::right}, {"commit"}, {"measured"}, {"cases", Align::right}, {"setting"}, {"subject"}}};
  for (const StoredRun& run : std::views::reverse(history.runs)) {
    std::vector<std::string> setting;
    for (const auto& [name, value] : run.setting) {
      if (name != "card") setting.push_back(name == "device" ? value : name + " " + value);
    }
    table.rows.push_back({{std::to_string(run.number)},
                          {run.commit},
                          {run.date},
                          {std::to_string(run.cases)},
                          {text::join(setting, ", ")},
                          {run.subject}});
  }
  return table;
}

std::string where(const History& history, const Place& place) {
  const StoredRun &old = history.runs[place.last_before], &now = history.runs[place.first_after];
  if (old.label() == now.label()) return text::format("{}, between runs {} and {}", now.commit, old.number, now.number);
  return old.label() + (old.commit.empty() || now.commit.empty() ? " to " : "..") + now.label();
}

std::vector<std::string> circumstances(const History& history, const Change& change) {
  const StoredRun& likeliest = history.runs[change.place.likeliest];
  const std::string subject = likeliest.subject.empty() ? "" : " \"" + likeliest.subject + "\"";
  std::vector<std::string> lines{
      text::format("Most likely first seen at {}{}, measured {}", likeliest.label(), subject, likeliest.date)};
  if (!change.differences.empty()) lines.push_back("Changed there: " + text::join(change.differences, "; "));
  return lines;
}

void describe_change(Page& page, const History& history, const Change& change, const Namer& name_of, bool all_rows) {
  const auto slower = std::ranges::count_if(change.steps, [](const CaseStep& step) { return step.change > 0; });
  std::vector<std::string> counts;
  if (slower > 0) counts.push_back(text::format("{} slower", slower));
  if (slower < std::ssize(change.steps)) counts.push_back(text::format("{} faster", std::ssize(change.steps) - slower));
  const std::string place = where(history, change.place);
  page.heading(place + ": " + text::join(counts, ", "));
  page.list(circumstances(history, change));

  Table table{.columns = {{"change", Align::right},
                          {"case"},
                          {"before", Align::right},
                          {"after", Align::right},
                          {"machine code"},
                          {"own range"}}};
  for (const CaseStep& step : change.steps) {
    const Trend& trend = history.trends[step.trend];
    const std::string own = where(history, step.place);
    table.rows.push_back({change_cell(step.change),
                          {name_of(trend)},
                          {report::figure(step.before, trend.unit)},
                          {report::figure(step.after, trend.unit)},
                          {step.code_changed ? (*step.code_changed ? "changed" : "same") : ""},
                          {own == place ? "" : own}});
  }
  add_table(page, std::move(table), brief_steps, all_rows);
}

std::string extent(const History& history) {
  return counted(history.runs.size(), "run") + " of " + counted(history.trends.size(), "case");
}

}  // namespace

void describe_trends(Page& page, const History& history, const Findings& findings, bool all_rows) {
  page.paragraph(extent(history) + ".");
  if (history.runs.empty()) return;
  add_table(page, run_table(history), brief_runs, all_rows);

  const Namer name_of(history);
  Table table{.columns = {{"case"}, {"trend"}}};
  for (const char* title : {"runs", "latest", "level", "noise", "steps", "overall"})
    table.columns.push_back({title, Align::right});
  for (std::size_t index = 0; index < history.trends.size(); ++index) {
    const Trend& trend = history.trends[index];
    const Course& course = findings.courses[index];
    const Point& latest = trend.points.back();
    const bool stepped = !course.steps.empty();
    table.rows.push_back({{name_of(trend)},
                          {sparkline(trend)},
                          {std::to_string(trend.points.size())},
                          {latest.status == results::Status::ok ? report::figure(latest.value, trend.unit)
                                                                : std::string(name(latest.status))},
                          {course.level ? report::figure(*course.level, trend.unit) : ""},
                          {course.level && course.noise.freedom > 1 ? units::percent(course.noise.deviation()) : ""},
                          {stepped ? std::to_string(course.steps.size()) : ""},
                          stepped ? change_cell(trend.change(course.steps.front().before, *course.level)) : Cell{}});
  }
  add_table(page, std::move(table), brief_trends, all_rows);
}

void describe_changes(Page& page, const History& history, const Findings& findings, bool all_rows) {
  constexpr std::size_t least_runs = 6;
  const std::size_t count = findings.changes.size(), shown = all_rows ? count : std::min(count, brief_changes);
  page.paragraph(text::format("{} in {}.{}", count == 0 ? "No change" : counted(count, "change"), extent(history),
                              history.runs.size() < least_runs ? " A step needs three runs on each side." : ""));
  const Namer name_of(history);
  for (const Change& change : std::span(findings.changes).first(shown))
    describe_change(page, history, change, name_of, all_rows);
  if (shown < count) page.paragraph(text::format("--all shows {} earlier.", counted(count - shown, "change")));

  Table lately{.columns = {{"change", Align::right}, {"case"}}};
  for (std::size_t index = 0; index < history.trends.size(); ++index) {
    const auto change = findings.courses[index].unconfirmed;
    if (change) lately.rows.push_back({change_cell(*change), {name_of(history.trends[index])}});
  }
  if (lately.rows.empty()) return;
  page.heading("Off their level in the latest run: a spike, or a step that more runs will confirm");
  add_table(page, std::move(lately), brief_steps, all_rows);
}

}  // namespace wg::history

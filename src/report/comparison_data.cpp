#include "report/comparison_data.hpp"

#include <algorithm>
#include <cmath>

#include "report/comparison_page.hpp"
#include "results/fields.hpp"
#include "support/text.hpp"
#include "verdict/overview.hpp"

namespace wg::report {
namespace {

using verdict::Change;
using verdict::Comparison;
using verdict::Row;
using verdict::Verdict;

constexpr std::array figure_keys{"old",    "new",         "change",   "low",      "high",
                                 "margin", "span_change", "span_low", "span_high"};

std::array<std::optional<double>, figure_keys.size()> figures_of(const Row& row) {
  if (!row.busy) return {};
  const Change& busy = *row.busy;
  if (!row.span) return {busy.old_value, busy.new_value, busy.fraction(), busy.low, busy.high, busy.margin};
  const Change& span = *row.span;
  return {busy.old_value, busy.new_value,  busy.fraction(), busy.low, busy.high,
          busy.margin,    span.fraction(), span.low,        span.high};
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  const std::string printable = text::printable(text);
  for (std::string_view rest = printable; !rest.empty(); rest.remove_prefix(1)) {
    if (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")) {  // XML has no U+FFFE or U+FFFF
      escaped += "\xEF\xBF\xBD";
      rest.remove_prefix(2);
    } else if (std::string_view("<>&\"").find(rest.front()) != std::string_view::npos) {
      escaped += text::format("&#{};", int{rest.front()});
    } else {
      escaped += rest.front();
    }
  }
  return escaped;
}

std::string_view junit_element(const Row& row) {
  if (row.exit_code() == ExitCode::failed) return "failure";
  if (row.exit_code() == ExitCode::inconclusive) return "error";
  return row.busy ? "" : "skipped";
}

}  // namespace

void write_name(json::Writer& out, const verdict::CaseName& name) {
  out.key("id").string(name.id()).key("benchmark").string(name.benchmark).key("variant").string(name.variant);
  json::write(out.key("axes"), name.axes);
}

Cell number_cell(std::optional<double> value) { return {value ? text::format("{}", *value) : ""}; }

std::string to_json(const Comparison& comparison) {
  json::Writer out(2);
  out.begin_object().key("format").string("warpgauge-comparison").key("version").integer(1);
  out.key("exit_code").integer(static_cast<int>(comparison.exit_code())).key("counts").begin_object();
  for (const auto& [each, count] : counts(comparison)) out.key(name(each)).integer(count);
  json::write(out.end_object().key("geomean_change"), geomean_change(comparison));
  out.key("gatherings").begin_array();
  for (const Verdict which : {Verdict::slow, Verdict::fast}) {
    const auto found = gathering(comparison, which);
    if (!found) continue;
    json::write(out.begin_object().key("verdict").string(name(which)).key("where"), found->where);
    out.key("inside").integer(found->inside).key("outside").integer(found->outside).end_object();
  }
  json::write(out.end_array().key("differences"), comparison.differences);
  json::write(out.key("notes"), comparison.notes);

  out.key("rows").begin_array();
  for (const Row& row : comparison.rows) {
    write_name(out.begin_object(), row.name);
    out.key("verdict").string(name(row.verdict)).key("unit").string(row.unit);
    const auto figures = figures_of(row);
    for (std::size_t i = 0; i < figures.size(); ++i) json::write(out.key(figure_keys.at(i)), figures.at(i));
    json::write(out.key("span_verdict"), row.span ? std::optional(row.span->verdict) : std::nullopt);
    out.key("reason").string(row.reason).key("explanation").string(row.explanation).end_object();
  }
  return out.end_array().end_object().finish();
}

Table flat_table(const Comparison& comparison) {
  Table table{.columns = {{"id"}, {"benchmark"}, {"verdict"}, {"unit"}}};
  for (const char* key : figure_keys) table.columns.push_back({key});
  table.columns.insert(table.columns.end(), {{"span_verdict"}, {"reason"}, {"explanation"}});
  for (const Row& row : comparison.rows) {
    std::vector<Cell>& cells = table.rows.emplace_back();
    cells.reserve(table.columns.size());
    cells.insert(cells.end(), {{row.name.id()}, {row.name.benchmark}, {std::string(name(row.verdict))}, {row.unit}});
    for (const auto& value : figures_of(row)) cells.push_back(number_cell(value));
    cells.insert(cells.end(),
                 {{std::string(row.span ? name(row.span->verdict) : "")}, {row.reason}, {row.explanation}});
  }
  return table;
}

std::string to_junit(const Comparison& comparison) {
  // A CI server sees only test cases, so a run that is inconclusive for want of any needs one that says so.
  std::vector<Row> stand_in;
  const auto count = [&](std::string_view element) {
    return std::ranges::count(comparison.rows, element, junit_element) +
           std::ranges::count(stand_in, element, junit_element);
  };
  if (comparison.exit_code() == ExitCode::inconclusive && count("error") == 0) {
    stand_in.push_back({.name = {"suite"}, .verdict = Verdict::invalid, .reason = "no case could be compared"});
  }
  std::string out = text::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"warpgauge\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      comparison.rows.size() + stand_in.size(), count("failure"), count("error"), count("skipped"));
  const auto add = [&](const Row& row) {
    const std::string_view element = junit_element(row);
    const std::string message = xml_text(text::format("{}: {}", name(row.verdict), finding(row)));
    out +=
        text::format(R"(  <testcase classname="{}" name="{}">)", xml_text(row.name.benchmark), xml_text(row.name.id()));
    out += element.empty() ? "<system-out>" + message + "</system-out>"
                           : text::format("<{} message=\"{}\"/>", element, message);
    out += "</testcase>\n";
  };
  std::ranges::for_each(comparison.rows, add);
  std::ranges::for_each(stand_in, add);
  return out + "</testsuite>\n</testsuites>\n";
}

}  // namespace wg::report

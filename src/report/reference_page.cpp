#include "report/reference_page.hpp"

#include <algorithm>

#include "report/comparison_data.hpp"
#include "report/comparison_page.hpp"
#include "report/run_page.hpp"
#include "results/fields.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::report {
namespace {

using verdict::ReferenceRow;
using verdict::Speedups;
using Rows = std::vector<ReferenceRow>;

constexpr std::array figure_keys{"value", "reference_value", "speedup", "span_speedup", "percent_of_peak"};

std::array<std::optional<double>, figure_keys.size()> figures_of(const ReferenceRow& row) {
  return {row.value, row.reference_value, row.speedup, row.span_speedup,
          row.share_of_peak ? std::optional(100 * *row.share_of_peak) : std::nullopt};
}

Cell speedup_cell(std::optional<double> speedup) {
  if (!speedup) return {};
  return {text::format("{:.{}f}x", *speedup, *speedup < 2 ? 3 : 2), *speedup < 1 ? Tone::bad : Tone::plain};
}

std::string remarks_on(const ReferenceRow& row) {
  std::vector<std::string> remarks;
  if (row.speedup && *row.speedup < 1) remarks.emplace_back("loss");
  if (row.share_of_peak > 1.0 && row.peak == "memory")
    remarks.emplace_back("faster than DRAM: L2 holds part of the data");
  if (!row.reason.empty()) remarks.push_back(row.reason);
  return text::join(remarks, "; ");
}

Table case_table(const Rows& rows) {
  constexpr Align right = Align::right;
  const bool times = std::ranges::all_of(rows, [](const ReferenceRow& row) { return row.unit == "s"; });
  // Near a rival, or behind it, people speak in percent.
  const bool near = std::ranges::all_of(rows, [](const ReferenceRow& row) { return row.speedup.value_or(0) < 2; });
  Table table{.columns = {{"case"},
                          {times ? "time" : "value", right},
                          {"rate", right},
                          {"of peak", right},
                          {"reference"},
                          {times ? "its time" : "its value", right},
                          {"speedup", right},
                          {"of reference", right},
                          {"span speedup", right},
                          {"remarks"}}};
  for (const ReferenceRow& row : rows) {
    const auto shown = [&](std::optional<double> value) { return Cell{value ? figure(*value, row.unit) : ""}; };
    table.rows.push_back({{row.name.short_id()},
                          shown(row.value),
                          {row.value && row.unit == "s" ? rate(row.work, *row.value) : ""},
                          {row.share_of_peak ? units::percent(*row.share_of_peak, 1) : ""},
                          {row.reference},
                          shown(row.reference_value),
                          speedup_cell(row.speedup),
                          {row.speedup && near ? units::percent(*row.speedup, 1) : ""},
                          speedup_cell(row.span_speedup),
                          {remarks_on(row), row.status == results::Status::failed ? Tone::bad : Tone::plain}});
  }
  table.drop_empty_columns();
  return table;
}

Table group_table(const std::vector<Speedups>& groups) {
  Table table{.columns = {{"speedup of"}, {"at"}}};
  for (const char* title : {"cases", "geomean", "worst", "best", "losses"})
    table.columns.push_back({title, Align::right});
  for (const Speedups& group : groups) {
    table.rows.push_back({{group.at ? "" : results::id(group.benchmark, group.variant, {})},
                          {group.at ? group.at->name + "=" + units::axis_value(group.at->value) : "all"},
                          {std::to_string(group.cases)},
                          speedup_cell(group.geomean),
                          speedup_cell(group.worst),
                          speedup_cell(group.best),
                          {std::to_string(group.losses)}});
  }
  return table;
}

}  // namespace

void describe(Page& page, const Rows& rows) {
  if (!rows.empty()) page.table(case_table(rows));
  const auto overall = overall_speedups(rows);
  if (!overall) return page.paragraph("No case has a measured reference. --against VARIANT makes a variant one.");
  const auto groups = grouped_speedups(rows);
  if (groups.size() > 1 && std::ssize(groups) != overall->cases) page.table(group_table(groups));
  page.paragraph(text::format("Geomean speedup {} over {} cases, from {} to {}; {} slower than the reference.",
                              speedup_cell(overall->geomean).text, overall->cases, speedup_cell(overall->worst).text,
                              speedup_cell(overall->best).text, overall->losses));
}

std::string to_json(const Rows& rows) {
  json::Writer out(2);
  out.begin_object().key("format").string("warpgauge-reference").key("version").integer(1);
  const auto overall = overall_speedups(rows);
  json::write(out.key("geomean_speedup"), overall ? std::optional(overall->geomean) : std::nullopt);
  out.key("groups").begin_array();
  for (const Speedups& group : grouped_speedups(rows)) {
    out.begin_object().key("benchmark").string(group.benchmark).key("variant").string(group.variant);
    json::write(out.key("axes"), group.at ? results::Labels{*group.at} : results::Labels{});
    out.key("cases").integer(group.cases).key("losses").integer(group.losses).key("geomean").number(group.geomean);
    out.key("worst").number(group.worst).key("best").number(group.best).end_object();
  }
  out.end_array().key("rows").begin_array();
  for (const ReferenceRow& row : rows) {
    write_name(out.begin_object(), row.name);
    out.key("status").string(name(row.status)).key("unit").string(row.unit).key("reference");
    row.reference.empty() ? out.null() : out.string(row.reference);
    const auto figures = figures_of(row);
    for (std::size_t i = 0; i < figures.size(); ++i) json::write(out.key(figure_keys.at(i)), figures.at(i));
    out.key("reason").string(row.reason).end_object();
  }
  return out.end_array().end_object().finish();
}

Table flat_table(const Rows& rows) {
  Table table{.columns = {{"id"}, {"benchmark"}, {"status"}, {"unit"}, {"reference"}}};
  for (const char* key : figure_keys) table.columns.push_back({key});
  table.columns.push_back({"reason"});
  for (const ReferenceRow& row : rows) {
    std::vector<Cell> cells{
        {row.name.id()}, {row.name.benchmark}, {std::string(name(row.status))}, {row.unit}, {row.reference}};
    for (const auto& value : figures_of(row)) cells.push_back(number_cell(value));
    cells.push_back({row.reason});
    table.rows.push_back(std::move(cells));
  }
  return table;
}

}  // namespace wg::report

// The forms of a history that programs read.
#include "history/pages.hpp"
#include "report/comparison_data.hpp"
#include "results/fields.hpp"
#include "support/text.hpp"

namespace wg::history {
namespace {

using report::number_cell;

std::string_view verdict_of(const CaseStep& step) {
  return name(step.change > 0 ? verdict::Verdict::slow : verdict::Verdict::fast);
}

void write_trend_name(json::Writer& out, const Trend& trend) {
  report::write_name(out, trend.name);
  out.key("device").string(trend.device).key("method").string(trend.method).key("unit").string(trend.unit);
}

void write_run(json::Writer& out, const StoredRun& run) {
  out.begin_object().key("number").integer(run.number).key("commit").string(run.commit);
  out.key("subject").string(run.subject).key("date").string(run.date).key("tool").string(run.tool);
  json::write(out.key("setting"), run.setting);
  out.key("cases").integer(run.cases).end_object();
}

void write_place(json::Writer& out, const Place& place) {
  out.key("last_before").integer(place.last_before).key("likeliest").integer(place.likeliest);
  out.key("first_after").integer(place.first_after);
}

void write_levels(json::Writer& out, const CaseStep& step) {
  out.key("before").number(step.before).key("after").number(step.after).key("change").number(step.change);
  json::write(out.key("code_changed"), step.code_changed);
}

/// `values` starts at the run `first_run`, and has null for a run without the case, or the status if it is not ok.
void write_trend(json::Writer& out, const Trend& trend, const Course& course) {
  write_trend_name(out.begin_object(), trend);
  out.key("higher_is_better").boolean(trend.higher_is_better);
  json::write(out.key("level"), course.level);
  json::write(out.key("noise"),
              course.level && course.noise.freedom > 1 ? std::optional(course.noise.deviation()) : std::nullopt);
  json::write(out.key("unconfirmed"), course.unconfirmed);
  out.key("steps").begin_array();
  for (const CaseStep& step : course.steps) {
    write_place(out.begin_object(), step.place);
    write_levels(out, step);
    out.end_object();
  }
  std::uint32_t run = trend.points.front().run;
  out.end_array().key("first_run").integer(run).key("values").begin_array();
  for (const Point& point : trend.points) {
    while (run++ < point.run) out.null();
    point.status == results::Status::ok ? out.number(static_cast<float>(point.value)) : out.string(name(point.status));
  }
  out.end_array().end_object();
}

}  // namespace

std::string trends_json(const History& history, const Findings& findings) {
  json::Writer out(2);
  out.begin_object().key("format").string("warpgauge-trends").key("version").integer(1).key("runs").begin_array();
  for (const StoredRun& run : history.runs) write_run(out, run);
  out.end_array().key("trends").begin_array();
  for (std::size_t index = 0; index < history.trends.size(); ++index)
    write_trend(out, history.trends[index], findings.courses[index]);
  out.end_array().key("changes").begin_array();
  for (const Change& change : findings.changes) {
    write_place(out.begin_object(), change.place);
    json::write(out.key("differences"), change.differences);
    out.key("steps").begin_array();
    for (const CaseStep& step : change.steps) {
      write_levels(out.begin_object().key("trend").integer(static_cast<std::int64_t>(step.trend)), step);
      out.end_object();
    }
    out.end_array().end_object();
  }
  return out.end_array().end_object().finish();
}

std::string changes_json(const History& history, const Findings& findings) {
  json::Writer out(2);
  out.begin_object().key("format").string("warpgauge-changes").key("version").integer(1).key("rows").begin_array();
  for (const Change& change : findings.changes) {
    for (const CaseStep& step : change.steps) {
      write_trend_name(out.begin_object(), history.trends[step.trend]);
      write_levels(out.key("verdict").string(verdict_of(step)), step);
      write_run(out.key("last_before"), history.runs[step.place.last_before]);
      write_run(out.key("likeliest"), history.runs[step.place.likeliest]);
      write_run(out.key("first_after"), history.runs[step.place.first_after]);
      json::write(out.key("differences"), change.differences);
      out.end_object();
    }
  }
  out.end_array().key("unconfirmed").begin_array();
  for (std::size_t index = 0; index < history.trends.size(); ++index) {
    const auto change = findings.courses[index].unconfirmed;
    if (!change) continue;
    write_trend_name(out.begin_object(), history.trends[index]);
    out.key("change").number(*change).end_object();
  }
  return out.end_array().end_object().finish();
}

report::Table trends_table(const History& history) {
  report::Table table{
      .columns = {{"id"}, {"device"}, {"method"}, {"run"}, {"commit"}, {"date"}, {"status"}, {"value"}, {"unit"}}};
  for (const Trend& trend : history.trends) {
    const std::string id = trend.name.id();
    for (const Point& point : trend.points) {
      const StoredRun& run = history.runs[point.run];
      table.rows.push_back({{id},
                            {trend.device},
                            {trend.method},
                            {std::to_string(run.number)},
                            {run.commit},
                            {run.date},
                            {std::string(name(point.status))},
                            point.status == results::Status::ok ? number_cell(point.value) : report::Cell{},
                            {trend.unit}});
    }
  }
  return table;
}

report::Table changes_table(const History& history, const Findings& findings) {
  report::Table table;
  for (const char* title : {"id", "device", "method", "verdict", "change", "before", "after", "unit", "last_before",
                            "likeliest", "first_after", "differences"}) {
    table.columns.push_back({title});
  }
  for (const Change& change : findings.changes) {
    for (const CaseStep& step : change.steps) {
      const Trend& trend = history.trends[step.trend];
      table.rows.push_back({{trend.name.id()},
                            {trend.device},
                            {trend.method},
                            {std::string(verdict_of(step))},
                            number_cell(step.change),
                            number_cell(step.before),
                            number_cell(step.after),
                            {trend.unit},
                            {history.runs[step.place.last_before].label()},
                            {history.runs[step.place.likeliest].label()},
                            {history.runs[step.place.first_after].label()},
                            {text::join(change.differences, "; ")}});
    }
  }
  return table;
}

}  // namespace wg::history

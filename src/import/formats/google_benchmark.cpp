// Google Benchmark's JSON and CSV. The headline is `real_time`.
#include <algorithm>
#include <map>

#include "import/case_set.hpp"
#include "import/formats.hpp"
#include "import/formats/google_names.hpp"
#include "import/tables/sheet.hpp"
#include "import/unit.hpp"
#include "import/values.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

using json::Value;

struct Counter {
  std::string_view name;
  double value = 0;
};

struct Row {
  std::string_view name;                      // with an aggregate's suffix
  std::optional<std::string_view> aggregate;  // empty for a repetition; absent in files that do not say
  std::optional<std::string_view> error, skip;
  std::string_view label;
  std::optional<double> time, cpu_time;
  std::int64_t iterations = 0, repetitions = 0;
  std::vector<Counter> counters;
};

/// The statistic that a name ends with: all that marks an aggregate in old files.
std::string_view suffix_of(std::string_view name) {
  const std::size_t at = name.rfind('_');
  const std::string_view suffix = at != std::string_view::npos && at > 0 ? name.substr(at + 1) : "";
  return is_one_of(suffix, {"mean", "median", "stddev", "cv", "min", "max"}) ? suffix : "";
}

class Results {
 public:
  void add(const Row& row) {
    const std::string_view statistic = row.aggregate.value_or(suffix_of(row.name));
    if (statistic.empty()) return add_repetition(row);
    std::string_view name = row.name;
    if (name.ends_with(statistic) && name.size() > statistic.size()) name.remove_suffix(statistic.size() + 1);
    if (name == last_repeated_ && (row.aggregate || statistic == "mean" || name == last_aggregated_)) {
      last_aggregated_ = name;
    } else {
      deferred_[name].emplace_back(statistic, row);
    }
  }

  results::Run finish(results::Run run) {
    for (const auto& [name, rows] : deferred_) add_aggregates(name, rows);
    run.tool = "google-benchmark";
    return cases_.finish(std::move(run));
  }

 private:
  using Aggregates = std::vector<std::pair<std::string_view, Row>>;

  CaseSet::Entry open(std::string_view name) {
    const CaseSet::Entry entry = cases_.open(names_.split(name));
    if (name.find("/manual_time") != std::string_view::npos) entry->timer = results::Timer::foreign;
    return entry;
  }

  static void add_figures(const Row& row, CaseSet::Entry& entry) {
    if (entry.is_new()) entry->metrics.reserve(1 + row.counters.size());
    if (row.cpu_time) entry.add_metric("cpu_time", *row.cpu_time, "s");
    for (const Counter& counter : row.counters) entry.add_metric(counter.name, counter.value);
    entry.add_fact("label", row.label);
  }

  void add_repetition(const Row& row) {
    last_repeated_ = row.name;
    CaseSet::Entry entry = open(row.name);
    if (row.error) return entry.fail(*row.error);
    if (row.skip || !row.time) return entry.skip(row.skip.value_or("the row has no time"));
    entry.add_round({.busy = {.mean = *row.time, .count = row.iterations}});
    add_figures(row, entry);
  }

  /// Aggregates matter only where their repetitions were left out of the file.
  void add_aggregates(std::string_view name, const Aggregates& rows) {
    const auto find = [&](std::string_view statistic) {
      const auto found = std::ranges::find(rows, statistic, &Aggregates::value_type::first);
      return found != rows.end() ? &found->second : nullptr;
    };
    if (!rows.front().second.aggregate && (find("mean") == nullptr || find("stddev") == nullptr)) {
      for (const auto& [statistic, row] : rows) add_repetition(row);  // a benchmark that is named "BM_running_mean"
      return;
    }
    CaseSet::Entry entry = open(name);
    if (!entry->rounds.empty()) return;
    const std::string_view centre = find("mean") != nullptr ? "mean" : "median";
    if (centre == "median") entry.add_note("the file gives no mean; this is the median");
    entry.skip("the file gives neither repetitions nor their mean");
    for (const auto& [statistic, row] : rows) {
      if (statistic == centre && row.time) {
        entry.add_round({.busy = {.mean = *row.time, .count = row.repetitions}});
        add_figures(row, entry);
      }
    }
    if (const Row* spread = find("stddev"); spread != nullptr && entry->rounds.size() == 1) {
      entry->rounds[0].busy.sd = spread->time;
    }
  }

  CaseSet cases_{{.timer = results::Timer::host}};
  GoogleNames names_;
  std::string_view last_repeated_, last_aggregated_;
  std::map<std::string_view, Aggregates> deferred_;
};

/// Whether a row's time is a measurement, which must be sound, and not a spread or the leavings of an error.
bool is_measurement(const Row& row) {
  return !row.error && !row.skip && is_one_of(row.aggregate.value_or(suffix_of(row.name)), {"", "mean", "median"});
}

std::optional<double> in_seconds(std::optional<double> time, double divisor) {
  return known_spread(time) ? std::optional(*time / divisor) : std::nullopt;
}

class Reader final : public JsonReader {
 public:
  explicit Reader(const Source& source) : given_unit_(source.options.unit) {}

  void take(Value element) override {
    if (has(element, "big_o") || has(element, "rms")) return;
    row_.counters.clear();
    row_ = {.name = element["name"].string(), .counters = std::move(row_.counters)};
    std::string_view unit = given_unit_;
    for (const Value member : element.members()) {
      if (member.key() == "time_unit") unit = member.string();
      if (is_scalar(member)) take_member(element, member);
    }
    if (row_.name.ends_with("_BigO") || row_.name.ends_with("_RMS")) return;
    if (is_measurement(row_)) row_.time = amount(element["real_time"]);
    if (unit != unit_ || !divisor_) divisor_ = per_second(unit_ = unit);
    if (!divisor_ && is_measurement(row_)) {
      element.fail(unit.empty() ? "there is no \"time_unit\"; give it, as in --unit ns"
                                : text::format("\"{}\" is not a unit of time", unit));
    }
    row_.time = divisor_ ? in_seconds(row_.time, *divisor_) : std::nullopt;
    row_.cpu_time = divisor_ ? in_seconds(row_.cpu_time, *divisor_) : std::nullopt;
    results_.add(row_);
  }

  results::Run finish(Value root) override {
    results::Run run;
    if (const auto context = root.find("context")) {
      run.date = text_of(*context, "date");
      if (run.date.find(' ') == std::string_view("2018-07-13").size()) run.date[run.date.find(' ')] = 'T';
      const std::string_view version = text_of(*context, "library_version");
      if (!version.empty()) run.toolchain.push_back({"google-benchmark", std::string(version)});
    }
    return results_.finish(std::move(run));
  }

 private:
  void take_member(Value element, Value member) {
    const std::string_view key = member.key();
    if (key == "real_time") {
      row_.time = loose_number(member);
    } else if (key == "cpu_time") {
      row_.cpu_time = loose_number(member);
    } else if (key == "iterations" || key == "repetitions") {
      (key == "iterations" ? row_.iterations : row_.repetitions) = count_of(loose_number(member));
    } else if (key == "run_type") {
      row_.aggregate = member.spelling() == "aggregate" ? aggregate_name(element) : "";
    } else if (key == "label") {
      row_.label = text_of(element, key);
    } else if (key == "error_occurred" && member.spelling() == "true") {
      row_.error = text_of(element, "error_message");
    } else if (key == "skipped" && member.spelling() == "true") {
      row_.skip = text_of(element, "skip_message");
    } else if (member.kind() == json::Kind::number && !key.ends_with("_index") && key != "threads") {
      if (const auto value = loose_number(member)) row_.counters.push_back({.name = key, .value = *value});
    }
  }

  std::string_view aggregate_name(Value element) const {
    const std::string_view name = text_of(element, "aggregate_name");
    return name.empty() ? row_.name.substr(row_.name.rfind('_') + 1) : name;
  }

  std::string_view given_unit_, unit_;
  std::optional<double> divisor_;
  Row row_;
  Results results_;
};

bool recognizes_element(Value row) {
  return has(row, "name") &&
         (has(row, "real_time") || has(row, "cpu_time") || has(row, "run_type") || has(row, "iterations"));
}

bool recognizes_header(const Header& header) {
  return header.find({"name"}) && header.find({"iterations"}) && header.find({"realtime"}) && header.find({"timeunit"});
}

void read_table(Sheet& sheet, Results& results) {
  const Header& header = sheet.header();
  const std::size_t time = *header.find({"realtime"});
  const std::size_t unit = *header.find({"timeunit"});
  const ColumnIndex name = header.find({"name"});
  const ColumnIndex iterations = header.find({"iterations"});
  const ColumnIndex cpu_time = header.find({"cputime"});
  const ColumnIndex label = header.find({"label"});
  const ColumnIndex failed = header.find({"erroroccurred"});
  const ColumnIndex message = header.find({"errormessage"});
  if (message) sheet.allow_short_rows(std::max({*message, time, unit, *name}) + 1);  // error rows have no counters
  while (sheet.next()) {
    Row row{.name = sheet.text(name), .label = sheet.text(label), .iterations = count_of(sheet.number(iterations))};
    if (row.name.ends_with("_BigO") || row.name.ends_with("_RMS")) continue;
    if (!sheet.text(failed).empty())
      (key_of(sheet.text(failed)) == "true" ? row.error : row.skip) = sheet.text(message);
    if (const auto divisor = per_second(sheet.text(unit))) {
      row.time = in_seconds(is_measurement(row) ? sheet.amount(time) : sheet.number(time), *divisor);
      row.cpu_time = in_seconds(sheet.number(cpu_time), *divisor);
    } else if (is_measurement(row)) {
      sheet.fail(unit, "expected a unit of time");
    }
    results.add(row);
  }
}

results::Run read_csv(Sheet& sheet, const Source& /*source*/) {
  Results results;
  do read_table(sheet, results);
  while (sheet.next_table());
  return results.finish({});
}

}  // namespace

const ListFormat google_benchmark{
    .list = "benchmarks", .recognizes = recognizes_element, .start = start_reader<Reader>};
const TableFormat google_benchmark_csv{.recognizes = recognizes_header, .read = read_csv};

}  // namespace wg::import

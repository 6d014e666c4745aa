// NVBench's --csv. Columns appear in the order of their first use, so later benchmarks' axes follow the results.
#include <algorithm>
#include <utility>

#include "import/case_set.hpp"
#include "import/formats.hpp"
#include "import/tables/sheet.hpp"
#include "import/unit.hpp"
#include "import/values.hpp"

namespace wg::import {
namespace {

enum class Role { unknown, axis, metric, ignored };

/// A way in which NVBench measures. The first that a row has is its headline.
struct Measurement {
  std::size_t time = 0;
  double divisor = 1;
  ColumnIndex noise, count;
  results::Timer timer = results::Timer::events;
  std::optional<results::Cache> cache;
};

bool recognizes(const Header& header) {
  return header.find({"benchmark"}) && header.find({"skipped"}) && header.find({"devicename", "device"});
}

Role role_by_title(const Column& column) {
  if (column.title.empty() || column.bracket == "pow2" || column.key == "noise") return Role::ignored;
  const bool has_unit =
      per_second(column.bracket) || is_one_of(key_of(column.bracket), {"bytes", "bytessec", "elemsec", "hz"});
  if (has_unit || column.bracket == "%" || is_one_of(column.key, {"bwutil", "bwpeak"})) return Role::metric;
  return Role::unknown;
}

class TableReader {
 public:
  TableReader(Sheet& sheet, CaseSet& cases)
      : sheet_(sheet),
        header_(sheet.header()),
        cases_(cases),
        benchmark_(*header_.find({"benchmark"})),
        skipped_(*header_.find({"skipped"})),
        device_(header_.find({"device"})),
        device_name_(header_.find({"devicename"})) {
    for (std::size_t column = 0; column < header_.size(); ++column) {
      // An axis may have any name, such as "Batch", but those of the first benchmark stand before "Skipped".
      const bool is_early = column > benchmark_ && column < skipped_;
      const bool is_fixed = column == benchmark_ || column == skipped_ || column == device_ || column == device_name_;
      const Role role = role_by_title(header_[column]);
      roles_.push_back(is_fixed ? Role::ignored : role);
      if (is_early && !is_fixed && header_[column].bracket != "pow2") roles_.back() = Role::axis;
    }
    add_measurement({"gputime", "coldgpu"}, {"samples"}, results::Timer::events, results::Cache::cold);
    add_measurement({"batchgpu"}, {"batch", "samples"}, results::Timer::events, results::Cache::warm);
    add_measurement({"cputime"}, {"samples"}, results::Timer::host, std::nullopt);
  }

  void read(int process) {
    was_filled_.resize(header_.size());
    while (sheet_.next()) {
      const bool is_skipped = is_one_of(sheet_.text(skipped_), {"Yes", "yes", "YES"});
      if (!is_skipped && !is_one_of(sheet_.text(skipped_), {"No", "no", "NO"}))
        sheet_.fail(skipped_, "expected Yes or No");
      learn_roles();
      CaseSet::Entry entry = open();
      is_skipped ? entry.skip("NVBench's CSV gives no reason, and stores errors as skips too")
                 : add_results(entry, process);
    }
  }

 private:
  /// The column with this key among the results, at `from` or after.
  ColumnIndex find_result(std::initializer_list<std::string_view> keys, std::size_t from) const {
    for (std::size_t column = from; column < header_.size(); ++column) {
      if (roles_[column] != Role::axis && is_one_of(header_[column].key, keys)) return column;
    }
    return std::nullopt;
  }

  void add_measurement(std::initializer_list<std::string_view> keys, std::initializer_list<std::string_view> counts,
                       results::Timer timer, std::optional<results::Cache> cache) {
    // CPU-only benchmarks bring a second "CPU Time" and "Samples".
    for (ColumnIndex time = find_result(keys, 0); time; time = find_result(keys, *time + 1)) {
      const auto divisor = per_second(header_[*time].bracket);
      if (!divisor) sheet_.fail(*time, "the title has lost its unit, \"(sec)\"");
      Measurement& added =
          measurements_.emplace_back(Measurement{.time = *time, .divisor = *divisor, .timer = timer, .cache = cache});
      const std::size_t beside = benchmark_ < skipped_ ? *time + 1 : *time - 1;
      if (beside < header_.size() && header_[beside].key == "noise") added.noise = beside;
      const auto distance = [&](std::size_t column) { return std::max(column, *time) - std::min(column, *time); };
      for (ColumnIndex at = find_result(counts, 0); at; at = find_result(counts, *at + 1)) {
        if (!added.count || distance(*at) < distance(*added.count)) added.count = at;
      }
      if (added.count) roles_[*added.count] = Role::ignored;
    }
  }

  /// A benchmark's first row fills all its axes, and new columns for them come before any for its results. Those of
  /// the file's first row stand before "Skipped".
  void learn_roles() {
    const bool in_own_order = benchmark_ < skipped_;
    const bool is_first_row = last_benchmark_.empty();
    bool may_be_axis = std::exchange(last_benchmark_, sheet_.text(benchmark_)) != sheet_.text(benchmark_);
    for (std::size_t column = 0; column < header_.size(); ++column) {
      if (was_filled_[column] || sheet_.text(column).empty()) continue;
      was_filled_[column] = true;
      if (roles_[column] == Role::unknown) roles_[column] = may_be_axis ? Role::axis : Role::metric;
      if (in_own_order && ((roles_[column] == Role::metric) || (is_first_row && column == skipped_)))
        may_be_axis = false;
    }
  }

  CaseSet::Entry open() {
    axes_.clear();
    for (std::size_t column = 0; column < header_.size(); ++column) {
      if (roles_[column] != Role::axis || sheet_.text(column).empty()) continue;
      axes_.push_back({.name = header_[column].title, .value = sheet_.parameter(column)});
    }
    if (sheet_.text(benchmark_).empty()) sheet_.fail(benchmark_, "the name is missing");
    const auto device = static_cast<int>(count_of(sheet_.number(device_)) & 0xFFFF);
    const CaseSet::Entry entry = cases_.open({.benchmark = sheet_.text(benchmark_), .axes = axes_, .device = device});
    if (entry.is_new() && !sheet_.text(device_name_).empty()) {
      cases_.describe_device(device, {.name = std::string(sheet_.text(device_name_))});
    }
    return entry;
  }

  void add_results(CaseSet::Entry& entry, int process) {
    const auto headline =
        std::ranges::find_if(measurements_, [&](const Measurement& each) { return !sheet_.text(each.time).empty(); });
    if (headline == measurements_.end()) return entry.skip("NVBench recorded no time");
    results::Series busy{.mean = sheet_.amount(headline->time) / headline->divisor,
                         .count = count_of(sheet_.number(headline->count, Doubt::thousands))};
    if (const auto noise = known_spread(sheet_.number(headline->noise))) {
      busy.sd = busy.mean * *noise / (header_[*headline->noise].bracket == "%" ? 100 : 1);
    }
    entry->timer = headline->timer;
    entry->cache = headline->cache;
    entry.add_round({.process = process, .busy = std::move(busy)});
    for (std::size_t column = 0; column < header_.size(); ++column) {
      const auto value =
          roles_[column] == Role::metric && column != headline->time ? sheet_.number(column) : std::nullopt;
      const std::string_view unit = header_[column].bracket;
      if (value) entry.add_metric(header_[column].name, *value, unit == "sec" ? "s" : unit);
    }
  }

  Sheet& sheet_;
  const Header& header_;
  CaseSet& cases_;
  std::size_t benchmark_, skipped_;
  ColumnIndex device_, device_name_;
  std::vector<Role> roles_;
  std::vector<bool> was_filled_;
  std::string_view last_benchmark_;
  std::vector<Measurement> measurements_;
  std::vector<Axis> axes_;
};

results::Run read(Sheet& sheet, const Source& /*source*/) {
  CaseSet cases({.timer = results::Timer::events});
  int process = 0;
  do TableReader(sheet, cases).read(process++);
  while (sheet.next_table());
  return cases.finish({.tool = "nvbench"});
}

}  // namespace

const TableFormat nvbench_csv{.recognizes = recognizes, .read = read};

}  // namespace wg::import

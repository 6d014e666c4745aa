// nsys stats --format csv: summaries with a row for each kernel, and traces with a row for each launch.
#include <algorithm>
#include <map>

#include "import/case_set.hpp"
#include "import/formats.hpp"
#include "import/formats/launch_shape.hpp"
#include "import/tables/sheet.hpp"
#include "import/unit.hpp"
#include "import/values.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

/// Reports describe the same launches twice over, so of several in one file only the first kind here is read.
enum class Report { kernels_by_shape, kernels, gpu_trace, gpu_operations, ranges, host_calls, host_trace };
constexpr auto names_of(Report /*tag*/) {
  return std::array{"kernel summary by grid",    "kernel summary",    "GPU trace",
                    "summary of GPU operations", "summary of ranges", "summary of host calls",
                    "trace of host calls"};
}

ColumnIndex name_column(const Header& header) { return header.find({"kernelname", "name", "operation", "range"}); }
ColumnIndex count_column(const Header& header) {
  return header.find({"instances", "kerninst", "count", "operations", "numcalls"});
}

std::optional<Report> report_of(const Header& header) {
  if (!name_column(header)) return std::nullopt;
  if (header.find({"start"}) && header.find({"duration"})) {
    const bool has_unit = !header[*header.find({"duration"})].bracket.empty();
    if (!has_unit && !header.find({"corrid"})) return std::nullopt;
    return header.find({"tid"}) && !header.find({"grdx"}) ? Report::host_trace : Report::gpu_trace;
  }
  if (!header.find({"avg", "average"}) || !count_column(header)) return std::nullopt;
  if (!header.find({"totaltime", "instances"})) return std::nullopt;
  if (header.find({"numcalls"})) return Report::host_calls;
  if (header.find({"gridxyz"})) return Report::kernels_by_shape;
  if (header.find({"operation"})) return Report::gpu_operations;
  return header.find({"range", "nvtxrange"}) ? Report::ranges : Report::kernels;
}

bool recognizes(const Header& header) { return report_of(header).has_value(); }

/// Any other column of a summary says what was summarized.
bool is_parameter(const Column& column) {
  return !column.title.empty() &&
         !is_one_of(column.key,
                    {"time",   "totaltime", "instances", "kerninst", "nvtxinst", "count",   "operations", "numcalls",
                     "avg",    "average",   "med",       "median",   "min",      "minimum", "max",        "maximum",
                     "stddev", "gridxyz",   "blockxyz",  "style",    "category", "pid",     "tid",        "row"});
}

class TableReader {
 public:
  TableReader(Sheet& sheet, const Options& options, CaseSet& cases, int process)
      : sheet_(sheet),
        header_(sheet.header()),
        options_(options),
        cases_(cases),
        process_(process),
        name_(*name_column(header_)) {}

  void read_summary() {
    const std::size_t mean = *header_.find({"avg", "average"});
    const double divisor = divisor_of(mean);
    const ColumnIndex count = count_column(header_);
    const ColumnIndex deviation = header_.find({"stddev"});
    const std::array shapes{header_.find({"gridxyz"}), header_.find({"blockxyz"})};
    const std::array statistics{header_.find({"med", "median"}), header_.find({"min", "minimum"}),
                                header_.find({"max", "maximum"})};
    const auto divisors = std::to_array(
        {divisor_of(statistics[0]), divisor_of(statistics[1]), divisor_of(statistics[2]), divisor_of(deviation)});
    std::vector<std::size_t> parameters;
    for (std::size_t at = 0; at < header_.size(); ++at) {
      if (at != name_ && is_parameter(header_[at])) parameters.push_back(at);
    }
    while (sheet_.next()) {
      axes_.clear();
      for (const std::size_t at : parameters)
        axes_.push_back({.name = header_[at].title, .value = sheet_.parameter(at)});
      for (std::size_t i = 0; i < shapes.size(); ++i) spell_shape(sheet_.text(shapes.at(i)), shapes_.at(i));
      CaseSet::Entry entry = open(0);
      results::Series busy{.mean = sheet_.amount(mean) / divisor,
                           .count = count_of(sheet_.number(count, Doubt::thousands))};
      if (const auto sd = known_spread(sheet_.number(deviation)); sd && busy.count != 1) busy.sd = *sd / divisors[3];
      entry.add_round({.process = process_, .busy = std::move(busy)});
      if (entry.is_new()) entry->metrics.reserve(statistics.size());
      for (std::size_t i = 0; i < statistics.size(); ++i) {
        const auto value = sheet_.number(statistics.at(i), doubt_for(divisors.at(i)));
        if (value) entry.add_metric(std::array{"median", "min", "max"}.at(i), *value / divisors.at(i), "s");
      }
    }
  }

  void read_trace(std::vector<std::string>& devices) {
    const std::size_t duration = *header_.find({"duration"});
    const double divisor = divisor_of(duration);
    const ColumnIndex bytes = header_.find({"bytes"});
    const std::string bytes_name = bytes ? text::lower_case(header_[*bytes].title) : "";
    const ColumnIndex device = header_.find({"device"});
    const std::array<std::array<ColumnIndex, 3>, 2> sides{
        {{header_.find({"grdx"}), header_.find({"grdy"}), header_.find({"grdz"})},
         {header_.find({"blkx"}), header_.find({"blky"}), header_.find({"blkz"})}}};
    while (sheet_.next()) {
      axes_.clear();
      if (!sheet_.text(bytes).empty()) axes_.push_back({.name = bytes_name, .value = sheet_.parameter(*bytes)});
      for (std::size_t i = 0; i < sides.size(); ++i) {
        std::string& shape = shapes_.at(i);
        shape.clear();
        for (const ColumnIndex side : sides.at(i)) {
          if (!sheet_.text(side).empty()) (shape.empty() ? shape : shape += 'x') += sheet_.parameter(*side);
        }
      }
      const int number = device ? number_of(sheet_.text(device), devices) : 0;
      open(number).add_launch(sheet_.amount(duration, doubt_for(divisor)) / divisor, process_);
    }
  }

 private:
  /// Nanoseconds are whole, except in a mean or a deviation.
  static Doubt doubt_for(double divisor) { return divisor == 1e9 ? Doubt::thousands : Doubt::ask; }

  /// Old versions give the unit with the total alone.
  double divisor_of(ColumnIndex column) const {
    if (!column) return 1;
    for (const ColumnIndex titled : {column, header_.find({"totaltime"})}) {
      if (const auto divisor = titled ? per_second(header_[*titled].bracket) : std::nullopt) return *divisor;
    }
    if (const auto divisor = per_second(options_.unit)) return *divisor;
    sheet_.fail(*column, "the title states no unit of time; give it, as in --unit ns");
  }

  /// A device is "NVIDIA H100 (0)". `seen` holds the text of each number that has occurred.
  int number_of(std::string_view device, std::vector<std::string>& seen) {
    constexpr std::int64_t max_devices = 1024;
    const auto known = std::ranges::find(seen, device);
    if (known != seen.end() && !device.empty()) return static_cast<int>(known - seen.begin());
    if (device.empty()) return 0;
    const Column parts(device);
    auto number = text::to_integer(parts.bracket).value_or(text::to_integer(device).value_or(std::ssize(seen)));
    if (number >= 0 && number < std::ssize(seen) && !seen[static_cast<std::size_t>(number)].empty())
      number = std::ssize(seen);
    if (number < 0 || number >= max_devices)
      sheet_.fail(text::format("more than the limit of {} devices", max_devices));
    seen.resize(std::max(seen.size(), static_cast<std::size_t>(number) + 1));
    seen[static_cast<std::size_t>(number)] = device;
    if (!text::to_integer(device)) cases_.describe_device(static_cast<int>(number), {.name = parts.name});
    return static_cast<int>(number);
  }

  CaseSet::Entry open(int device) {
    if (!shapes_[0].empty()) axes_.push_back({.name = "grid", .value = shapes_[0]});
    if (!shapes_[1].empty()) axes_.push_back({.name = "block", .value = shapes_[1]});
    if (sheet_.text(name_).empty()) sheet_.fail(name_, "the name is missing");
    return cases_.open({.benchmark = sheet_.text(name_), .axes = axes_, .device = device});
  }

  Sheet& sheet_;
  const Header& header_;
  const Options& options_;
  CaseSet& cases_;
  int process_;
  std::size_t name_;
  std::vector<Axis> axes_;
  std::array<std::string, 2> shapes_;  // grid and block
};

results::Run read(Sheet& sheet, const Source& source) {
  struct Gathered {
    CaseSet cases;
    std::vector<std::string> devices;
    int tables = 0;
  };
  std::map<Report, Gathered> reports;
  do {
    const Report report = *report_of(sheet.header());
    const auto timer = report >= Report::host_calls ? results::Timer::host : results::Timer::foreign;
    Gathered& gathered = reports.try_emplace(report, Gathered{.cases = CaseSet({.timer = timer})}).first->second;
    TableReader reader(sheet, source.options, gathered.cases, gathered.tables++);
    const bool is_trace = report == Report::gpu_trace || report == Report::host_trace;
    is_trace ? reader.read_trace(gathered.devices) : reader.read_summary();
  } while (sheet.next_table());

  results::Run run{.tool = "nsight-systems"};
  for (auto other = std::next(reports.begin()); other != reports.end(); ++other) {
    run.notes.push_back(
        text::format("The {} is read, and the {} is left out.", name(reports.begin()->first), name(other->first)));
  }
  return reports.begin()->second.cases.finish(std::move(run));
}

}  // namespace

const TableFormat nsight_systems{.recognizes = recognizes, .read = read};

}  // namespace wg::import

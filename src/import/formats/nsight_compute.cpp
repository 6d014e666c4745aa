// ncu --csv: a row for each metric of each launch, a row for each launch (--page raw), or a row for each metric of
// each kernel (--print-summary per-kernel). A case is a kernel with its grid and block.
#include <algorithm>
#include <cmath>

#include "import/case_set.hpp"
#include "import/formats.hpp"
#include "import/formats/launch_shape.hpp"
#include "import/tables/sheet.hpp"
#include "import/unit.hpp"
#include "import/values.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

bool is_raw_metric(const Column& column) { return column.title.find("__") != std::string::npos; }

bool is_long(const Header& header) { return header.find({"metricname"}) && header.find({"metricvalue", "average"}); }

bool recognizes(const Header& header) {
  if (!header.find({"kernelname", "functionname"})) return false;
  return is_long(header) || std::ranges::any_of(header, is_raw_metric);
}

/// Lower is better. The most direct measure that a launch has is its time.
std::optional<int> rank_as_time(std::string_view metric) {
  if (metric == "Duration" || metric == "duration" || metric == "DURATION") return 0;
  if (!metric.starts_with("gpu__time") && !metric.starts_with("GPU__TIME")) return std::nullopt;
  const std::string name = text::lower_case(metric.substr(0, 32));
  if (name == "gpu__time_duration.sum") return 1;
  if (is_one_of(name, {"gpu__time_duration.avg", "gpu__time_duration"})) return 2;
  return is_one_of(name, {"gpu__time_active.avg", "gpu__time_active.sum"}) ? std::optional(3) : std::nullopt;
}

struct Figure {
  std::string_view name, unit;
  double value = 0;
};

/// One launch, or a summary of several.
struct Launch {
  std::string_view id, process, kernel, grid, block, device;
  int process_number = 0, device_number = 0;
  std::int64_t invocations = 0;  // of a summary
  std::optional<double> time;
  int time_rank = 0;
  std::vector<Figure> figures;
};

class Reader {
 public:
  Reader(Sheet& sheet, const Options& options) : sheet_(sheet), given_unit_(options.unit) {}

  results::Run read() {
    do {
      find_columns();
      is_long(sheet_.header()) ? read_long() : read_raw();
      flush();
    } while (sheet_.next_table());
    return cases_.finish({.tool = "nsight-compute"});
  }

 private:
  void find_columns() {
    const Header& header = sheet_.header();
    id_ = header.find({"id"});
    process_ = header.find({"processid"});
    kernel_ = *header.find({"kernelname", "functionname"});
    grid_ = header.find({"gridsize"});
    block_ = header.find({"blocksize"});
    device_ = header.find({"device", "deviceid"});
    invocations_ = header.find({"invocations"});
  }

  void read_long() {
    const Header& header = sheet_.header();
    const std::size_t name = *header.find({"metricname"});
    const std::size_t value = *header.find({"metricvalue", "average"});
    const ColumnIndex unit = header.find({"metricunit"});
    sheet_.allow_short_rows(std::max({name, value, kernel_, unit.value_or(0)}) + 1);  // only rules fill the rest
    while (sheet_.next()) {
      if (sheet_.text(name).empty()) continue;
      if (!is_same_launch()) start_launch();
      add_figure(sheet_.text(name), sheet_.text(unit), value);
    }
  }

  void read_raw() {
    std::vector<Figure> metrics;
    for (bool is_first = true; sheet_.next(); is_first = false) {
      const Header& header = sheet_.header();
      if (is_first) {
        const bool holds_units = sheet_.text(kernel_).empty();
        metrics.assign(header.size(), {});
        for (std::size_t at = 0; at < header.size(); ++at) {
          if (!is_raw_metric(header[at]) && header[at].key != "duration") continue;
          const std::string_view unit = holds_units ? sheet_.text(at) : std::string_view(header[at].bracket);
          metrics[at] = {.name = header[at].name, .unit = unit};
        }
        if (holds_units) continue;
      }
      start_launch();
      for (std::size_t at = 0; at < header.size(); ++at) {
        if (!metrics[at].name.empty()) add_figure(metrics[at].name, metrics[at].unit, at);
      }
    }
  }

  bool is_same_launch() const {
    return launch_.id == sheet_.text(id_) && launch_.kernel == sheet_.text(kernel_) && !launch_.kernel.empty() &&
           launch_.process == sheet_.text(process_) && launch_.grid == sheet_.text(grid_) &&
           launch_.block == sheet_.text(block_) && launch_.device == sheet_.text(device_);
  }

  void start_launch() {
    flush();
    if (sheet_.text(kernel_).empty()) sheet_.fail(kernel_, "the name is missing");
    const auto whole = [&](ColumnIndex column) { return count_of(sheet_.number(column, Doubt::thousands)); };
    launch_ = {.id = sheet_.text(id_),
               .process = sheet_.text(process_),
               .kernel = sheet_.text(kernel_),
               .grid = sheet_.text(grid_),
               .block = sheet_.text(block_),
               .device = sheet_.text(device_),
               .process_number = static_cast<int>(whole(process_) & 0x3FFFFFFF),
               .device_number = static_cast<int>(whole(device_) & 0xFFFF),
               .invocations = whole(invocations_),
               .figures = std::move(launch_.figures)};
  }

  void add_figure(std::string_view name, std::string_view unit, std::size_t column) {
    const auto rank = rank_as_time(name);
    if (!rank) {
      const auto value = sheet_.number(column, Doubt::thousands);
      if (value) launch_.figures.emplace_back() = {.name = name, .unit = unit, .value = *value};
      return;
    }
    if (sheet_.text(column) == "n/a" || sheet_.text(column).empty() || (launch_.time && *rank > launch_.time_rank))
      return;
    if (launch_.time && *rank == launch_.time_rank && !id_) start_launch();  // nothing else marks the next one
    const auto divisor = per_second(unit.empty() ? given_unit_ : unit);
    if (!divisor) sheet_.fail(column, text::format("{} has no unit of time; give it, as in --unit ns", name));
    // ncu prints whole nanoseconds, and two decimals of any other unit, in the user's locale.
    launch_.time = sheet_.amount(column, *divisor == 1e9 ? Doubt::thousands : Doubt::ask) / *divisor;
    launch_.time_rank = *rank;
  }

  /// Before 2022 the grid and block were no columns, but their sizes were metrics.
  void spell_size(std::string_view cell, std::initializer_list<std::string_view> metrics, std::string& shape) const {
    spell_shape(cell, shape);
    if (!shape.empty()) return;
    const auto found =
        std::ranges::find_if(launch_.figures, [&](const Figure& each) { return is_one_of(each.name, metrics); });
    if (found != launch_.figures.end()) shape = spell_parameter(found->value);
  }

  void flush() {
    if (launch_.kernel.empty()) return;
    spell_size(launch_.grid, {"Grid Size", "launch__grid_size"}, grid_text_);
    spell_size(launch_.block, {"Block Size", "launch__block_size"}, block_text_);
    axes_.clear();
    if (!grid_text_.empty()) axes_.push_back({.name = "grid", .value = grid_text_});
    if (!block_text_.empty()) axes_.push_back({.name = "block", .value = block_text_});
    CaseSet::Entry entry = cases_.open({.benchmark = launch_.kernel, .axes = axes_, .device = launch_.device_number});
    if (!launch_.time) {
      entry.skip("no duration was collected; add --metrics gpu__time_duration.sum");
    } else if (launch_.invocations > 0) {
      entry.add_round(
          {.process = launch_.process_number, .busy = {.mean = *launch_.time, .count = launch_.invocations}});
    } else {
      entry.add_launch(*launch_.time, launch_.process_number);
    }
    for (const Figure& figure : launch_.figures) entry.add_metric(figure.name, figure.value, figure.unit);
    launch_.figures.clear();
    launch_.kernel = {};
  }

  Sheet& sheet_;
  std::string_view given_unit_;
  CaseSet cases_;
  ColumnIndex id_, process_, grid_, block_, device_, invocations_;
  std::size_t kernel_ = 0;
  Launch launch_;
  std::string grid_text_, block_text_;
  std::vector<Axis> axes_;
};

results::Run read(Sheet& sheet, const Source& source) { return Reader(sheet, source.options).read(); }

}  // namespace

const TableFormat nsight_compute{.recognizes = recognizes, .read = read};

}  // namespace wg::import

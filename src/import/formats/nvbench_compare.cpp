// The Markdown that nvbench_compare.py prints: "# benchmark", "## [0] device", then a table with both sides.
#include <algorithm>

#include "import/case_set.hpp"
#include "import/formats.hpp"
#include "import/tables/sheet.hpp"
#include "import/unit.hpp"
#include "import/values.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

struct Side {
  std::string_view variant;
  ColumnIndex time, noise;
};

/// Newer scripts title the times "Ref" and "Cmp".
std::array<Side, 2> sides_of(const Header& header) {
  return {{{.variant = reference_side, .time = header.find({"reftime", "ref"}), .noise = header.find({"refnoise"})},
           {.variant = candidate_side, .time = header.find({"cmptime", "cmp"}), .noise = header.find({"cmpnoise"})}}};
}

bool recognizes(const Header& header) {
  if (header.find({"reftime"}) && header.find({"cmptime"})) return true;
  return header.find({"ref", "reflo"}) && header.find({"cmp", "cmplo"}) && header.find({"status"});
}

bool is_axis(const Column& column) {
  return !column.title.empty() &&
         !is_one_of(column.key, {"reftime", "refnoise", "refspan", "ref", "cmptime", "cmpnoise", "cmpspan", "cmp",
                                 "diff", "cdiff", "change", "status"});
}

class Reader {
 public:
  explicit Reader(Sheet& sheet) : sheet_(sheet) {}

  results::Run read() {
    results::Run run{.tool = "nvbench"};
    if (!sheet_.header().find({"reftime"})) run.notes.emplace_back("The times are the script's centres, not means.");
    do {
      read_caption();
      read_table();
    } while (sheet_.next_table());
    return cases_.finish(std::move(run));
  }

 private:
  void read_caption() {
    std::string caption(sheet_.caption());
    std::ranges::replace(caption, '\r', '\n');
    for (const std::string_view raw : text::split(caption, '\n')) {
      const std::string_view line = text::trim(raw);
      const std::size_t level = line.find_first_not_of('#');
      if (level == 0 || level == std::string_view::npos) continue;
      const std::string_view title = text::trim(line.substr(level));
      const std::size_t close = title.find(']');
      const auto number = title.starts_with('[') ? text::to_integer(title.substr(1, close - 1)) : std::nullopt;
      if (number && close != std::string_view::npos) {
        device_ = static_cast<int>(*number);
        cases_.describe_device(device_, {.name = std::string(text::trim(title.substr(close + 1)))});
      } else {
        benchmark_ = title;
      }
    }
  }

  void read_table() {
    const Header& header = sheet_.header();
    const auto sides = sides_of(header);
    if (!sides[0].time || !sides[1].time) sheet_.fail("the script's \"explain\" display is not read; use its default");
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (is_axis(header[column])) columns.push_back(column);
    }
    std::vector<Axis> axes(columns.size());
    std::vector<std::string> powers(columns.size());
    while (sheet_.next()) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        axes[i] = {.name = header[columns[i]].title, .value = sheet_.parameter(columns[i])};
        const auto power = axes[i].value.starts_with("2^") ? text::to_integer(axes[i].value.substr(2)) : std::nullopt;
        if (power >= 0 && power < 63) axes[i].value = powers[i] = std::to_string(std::int64_t{1} << *power);
      }
      const auto identity = [&](const Side& side) {
        return Identity{.benchmark = benchmark_, .variant = side.variant, .axes = axes, .device = device_};
      };
      const std::array tickets{cases_.announce(identity(sides[0])), cases_.announce(identity(sides[1]))};
      std::array times{time_of(sides[0]), time_of(sides[1])};
      for (const std::size_t i : {0U, 1U}) {
        const CaseSet::Entry entry = cases_.open(identity(sides.at(i)), tickets.at(i));
        auto& time = times.at(i);
        time ? entry.add_round({.busy = std::move(*time)}) : entry.skip("the table has no time");
      }
    }
  }

  /// A time is "11.636 us", "11.636 [-0.1, +0.2] us" or "1.636 ms [-0.1, +0.2] us".
  std::optional<results::Series> time_of(const Side& side) {
    const std::string_view cell = sheet_.text(side.time);
    if (cell == "n/a") return std::nullopt;
    const std::size_t space = std::min(cell.find(' '), cell.size());
    std::string_view unit = text::trim(cell.substr(space));
    unit = unit.starts_with('[') ? unit.substr(unit.find(']') + 1) : unit.substr(0, unit.find('['));
    const double number = sheet_.amount_in(cell.substr(0, space), *side.time);
    const auto divisor = per_second(unit);
    if (!divisor) sheet_.fail(*side.time, text::format("\"{}\" lacks a unit of time", cell));

    results::Series busy{.mean = number / *divisor};
    if (const std::string_view noise = sheet_.text(side.noise); noise.ends_with('%')) {
      const auto percent = known_spread(sheet_.number_in(text::trim(noise.substr(0, noise.size() - 1)), *side.noise));
      if (percent) busy.sd = *percent / 100 * busy.mean;
    }
    return busy;
  }

  Sheet& sheet_;
  CaseSet cases_{{.timer = results::Timer::events, .cache = results::Cache::cold}};
  std::string benchmark_ = "table";
  int device_ = 0;
};

results::Run read(Sheet& sheet, const Source& /*source*/) { return Reader(sheet).read(); }

}  // namespace

const TableFormat nvbench_compare{.recognizes = recognizes, .read = read};

}  // namespace wg::import

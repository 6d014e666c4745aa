#include "report/case_details.hpp"

#include "results/summary.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::report {
namespace {

std::string shape(const std::vector<int>& sides) {
  std::size_t used = sides.size();
  while (used > 1 && sides[used - 1] == 1) --used;
  std::string text;
  for (std::size_t i = 0; i < used; ++i) text += text::format("{}{}", i > 0 ? "x" : "", sides[i]);
  return text;
}

Table kernel_table(const results::Case& measured) {
  Table table;
  for (const char* title : {"time", "calls", "grid", "block", "registers", "shared"}) {
    table.columns.push_back({title, Align::right});
  }
  table.columns.push_back({"kernel"});
  for (const results::Kernel& kernel : measured.kernels) {
    table.rows.push_back({{units::duration(kernel.time)},
                          {text::format("{:.3g}", kernel.calls)},
                          {shape(kernel.grid)},
                          {shape(kernel.block)},
                          {kernel.registers > 0 ? std::to_string(kernel.registers) : ""},
                          {kernel.shared_bytes > 0 ? text::format("{} B", kernel.shared_bytes) : ""},
                          {kernel.name}});
  }
  table.drop_empty_columns();
  return table;
}

std::vector<std::string> figures(const results::Case& measured, const results::Summary& summary) {
  std::vector<std::string> lines;
  lines.push_back(text::format("rounds: {} valid of {}", summary.rounds, measured.rounds.size()));
  if (summary.launches > 0) lines.push_back(text::format("launches: {}", summary.launches));
  if (measured.timer != results::Timer::foreign) lines.push_back(text::format("check: {}", name(measured.check)));
  if (summary.placement_spread && measured.unit == "s") {
    lines.push_back(text::format("placement: spread {}, best {}", units::percent(*summary.placement_spread),
                                 units::duration(summary.best_placement)));
  }
  if (summary.ramp) lines.push_back("ramp: " + units::duration(*summary.ramp));
  if (summary.clock_mhz) lines.push_back(text::format("clock: {:.0f} MHz", *summary.clock_mhz));
  for (const results::Metric& metric : measured.metrics) {
    const std::string value =
        metric.unit == "s" ? units::duration(metric.value) : text::format("{:.6g} {}", metric.value, metric.unit);
    lines.push_back(text::format("{}: {}", metric.name, text::trim(value)));
  }
  for (const results::Label& fact : measured.facts) lines.push_back(fact.name + ": " + fact.value);
  return lines;
}

}  // namespace

void describe_details(Page& page, const results::Case& measured) {
  const auto summary = summarize(measured);
  if (!summary) return;
  page.paragraph(id(measured));
  page.list(figures(measured, *summary));
  if (!measured.kernels.empty()) page.table(kernel_table(measured));
}

}  // namespace wg::report

#include "verdict/printing_baselines.hpp"

#include <algorithm>
#include <numbers>
#include <unordered_set>

#include "results/fields.hpp"
#include "stats/nested.hpp"
#include "support/text.hpp"

namespace wg::verdict {
namespace {

using json::Kind;
using json::Value;

template <class T>
void read_if_present(Value object, std::string_view key, T& value) {
  if (const auto found = object.find(key)) json::read(*found, value);
}

/// A nearer `valid_when` replaces a farther one whole.
results::Policy policy_at(Value object, std::string_view key, const results::Policy& inherited) {
  if (!object.find(key)) return inherited;
  results::Policy policy;
  json::read(object[key], policy);
  return policy;
}

Config read_config(Value in, Config config) {
  config.key = in.key();
  read_if_present(in, "exe", config.exe);
  read_if_present(in, "section", config.line.section);
  read_if_present(in, "match", config.line.match);
  read_if_present(in, "value_label", config.line.value_label);
  read_if_present(in, "tolerance", config.tolerance);
  read_if_present(in, "clock_lock", config.clock_lock);
  config.valid_when = policy_at(in, "valid_when", config.valid_when);
  if (config.tolerance && (*config.tolerance < 0 || *config.tolerance >= 1)) {
    in["tolerance"].fail("expected a fraction below 1, such as 0.10 for 10%");
  }
  for (const char* key : {"ms", "tops", "gflops"}) {
    if (!in.find(key)) continue;
    config.gated = key;
    json::read(in[key], config.baseline);
  }
  if (config.baseline && *config.baseline <= 0) in[config.gated].fail("expected a number above 0");
  return config;
}

Method method_of(const Config& config) {
  if (config.gated == "ms") return {.unit = "ms"};
  return {.unit = config.gated == "tops" ? "TOPS" : "GFLOPS", .higher_is_better = true};
}

/// The middle run. Their number is odd.
double median(std::vector<PrintedResult> runs, double PrintedResult::* figure) {
  std::ranges::sort(runs, {}, figure);
  return runs[runs.size() / 2].*figure;
}

void copy(Value in, json::Writer& out) {  // NOLINT(misc-no-recursion): the reader limits the depth
  if (in.kind() == Kind::object) {
    out.begin_object();
    for (const Value member : in.members()) copy(member, out.key(member.key()));
    out.end_object();
  } else if (in.kind() == Kind::array) {
    out.begin_array();
    for (const Value element : in.elements()) copy(element, out);
    out.end_array();
  } else if (in.kind() == Kind::string) {
    out.string(in.string());
  } else if (in.kind() == Kind::boolean) {
    out.boolean(in.boolean());
  } else {
    in.kind() == Kind::null ? out.null() : out.spelt_number(in.spelling());
  }
}

struct Replacement {
  std::string key;
  std::string text;
  std::optional<double> number;
};

/// Copies an object. A replacement whose key it lacks comes last. `write_other` writes the value of any other member.
template <class WriteOther>
void copy_replacing(Value in, std::vector<Replacement> replacements, json::Writer& out, WriteOther write_other) {
  const auto write = [&](const Replacement& each) {
    each.number ? out.key(each.key).number(*each.number) : out.key(each.key).string(each.text);
  };
  out.begin_object();
  for (const Value member : in.members()) {
    const auto found = std::ranges::find(replacements, member.key(), &Replacement::key);
    if (found == replacements.end()) {
      out.key(member.key());
      write_other(member);
    } else {
      write(*found);
      replacements.erase(found);
    }
  }
  std::ranges::for_each(replacements, write);
  out.end_object();
}

void rerecord_config(Value kernel, Value in, const std::vector<ConfigRuns>& measured,
                     const std::optional<std::string>& note, json::Writer& out) {
  const auto runs = std::ranges::find_if(measured, [&](const ConfigRuns& each) {
    return each.status == results::Status::ok && each.config->kernel == kernel.key() && each.config->key == in.key();
  });
  if (runs == measured.end()) return copy(in, out);
  std::vector<Replacement> figures{{.key = "ms", .number = median(runs->valid, &PrintedResult::ms)}};
  if (runs->config->gated != "ms") {
    figures.push_back({.key = runs->config->gated, .number = median(runs->valid, &PrintedResult::throughput)});
  }
  if (note) {
    const auto earlier = in.find("note");
    figures.push_back({.key = "note", .text = earlier ? text::format("{} | {}", *note, earlier->spelling()) : *note});
  }
  copy_replacing(in, figures, out, [&](Value other) { copy(other, out); });
}

}  // namespace

PrintingBaselines read_printing_baselines(Value root) {
  PrintingBaselines baselines;
  read_if_present(root, "platform", baselines.platform);
  read_if_present(root, "recorded_date", baselines.recorded_date);
  const results::Policy usual = policy_at(root, "default_valid_when", {});
  std::unordered_set<std::string> ids;
  for (const Value kernel : root["kernels"].members()) {
    Config shared{.kernel = std::string(kernel.key()), .valid_when = policy_at(kernel, "valid_when", usual)};
    read_if_present(kernel, "exe", shared.exe);
    for (const Value member : kernel.members()) {
      if (member.kind() != Kind::object || member.key() == "valid_when") continue;
      const Config& config = baselines.configs.emplace_back(read_config(member, shared));
      if (!ids.insert(config.name().id()).second) member.fail("this config appears twice");
    }
  }
  return baselines;
}

Measurement ConfigRuns::measurement() const {
  Measurement measured{.name = config->name(), .status = status, .reason = reason, .method = method_of(*config)};
  if (status != results::Status::ok) return measured;
  const auto figure = config->gated == "ms" ? &PrintedResult::ms : &PrintedResult::throughput;
  const double middle = median(valid, figure);
  if (middle <= 0) return {.name = measured.name, .status = results::Status::invalid, .reason = "the time is zero"};
  std::vector<stats::Observation> runs;
  runs.reserve(valid.size());
  for (const PrintedResult& run : valid) runs.push_back({.value = run.*figure / middle});
  constexpr double efficiency_of_median = 2 / std::numbers::pi;
  measured.busy = {.value = middle, .variance = stats::spread_of(runs).within / efficiency_of_median};
  return measured;
}

Comparison judge(const PrintingBaselines& baselines, const Side& measured, const Rules& rules) {
  Side old{.date = baselines.recorded_date + (baselines.platform.empty() ? "" : ", " + baselines.platform)};
  for (const Config& config : baselines.configs) {
    if (!config.baseline) continue;
    old.cases.push_back(
        {.name = config.name(), .method = method_of(config), .margin = config.tolerance, .busy = {*config.baseline}});
  }
  Comparison comparison = compare(old, measured, rules);
  for (Row& row : comparison.rows) {
    if (!row.busy) continue;
    constexpr double rounding = 1e-12;  // exactly 90% of the baseline passes a tolerance of 0.10
    const double gain = std::expm1(-row.busy->log_ratio.value);
    row.verdict = gain < 0 ? Verdict::slow : Verdict::fast;
    if (std::abs(gain) <= row.busy->margin + rounding) row.verdict = Verdict::same;
    row.busy->verdict = row.verdict;
    row.reason = text::format("{:.1f}% of the baseline's throughput", 100 * (1 + gain));
  }
  return comparison;
}

std::string rerecord(Value root, const std::vector<ConfigRuns>& measured, const std::string& date,
                     const std::optional<std::string>& note) {
  std::vector<Replacement> dates{{.key = "recorded_date", .text = date}};
  if (const auto last = root.find("recorded_date"))
    dates.push_back({.key = "previous_recorded_date", .text = std::string(last->string())});
  json::Writer out(4);
  copy_replacing(root, dates, out, [&](Value member) {
    if (member.key() != "kernels") return copy(member, out);
    copy_replacing(member, {}, out, [&](Value kernel) {
      copy_replacing(kernel, {}, out, [&](Value config) { rerecord_config(kernel, config, measured, note, out); });
    });
  });
  return out.finish();
}

}  // namespace wg::verdict

#include <algorithm>
#include <unordered_set>

#include "results/fields.hpp"
#include "support/text.hpp"
#include "verdict/baselines.hpp"

namespace wg::verdict {

using json::Is;
using json::optional_key;

namespace {

constexpr std::string_view format_name = "warpgauge-baselines";
constexpr int format_version = 1;

template <class T>
void read_strictly(json::Value in, T& value, std::vector<std::string> keys = {}) {
  auto add_key = [&](std::string_view key, const auto&... /*member*/) { keys.emplace_back(key); };
  fields(value, add_key);
  for (const json::Value member : in.members()) {
    if (std::ranges::find(keys, member.key()) == keys.end())
      member.fail("unknown key; the keys are " + text::join(keys, ", "));
  }
  json::read_fields(in, value);
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
void fields(Is<Recipe> auto& recipe, auto& field) {
  field("programs", recipe.programs, optional_key);
  field("arguments", recipe.arguments, optional_key);
  field("benchmarks", recipe.benchmarks, optional_key);
  field("filters", recipe.filters, optional_key);
  field("axes", recipe.axes, optional_key);
  field("variants", recipe.variants, optional_key);
  field("mode", recipe.mode);
  field("cache", recipe.cache);
  field("timer", recipe.timer);
}

void fields(Is<Baseline> auto& baseline, auto& field) {
  field("benchmark", baseline.name.benchmark);
  field("variant", baseline.name.variant, optional_key);
  field("axes", baseline.name.axes, optional_key);
  field("value", baseline.value);
  field("unit", baseline.method.unit);
  field("higher_is_better", baseline.method.higher_is_better, optional_key);
  field("interval", baseline.interval);
  field("span", baseline.span);
  field("span_interval", baseline.span_interval);
  field("controlled", baseline.controlled);
  field("date", baseline.date, optional_key);
  field("tool", baseline.method.tool);
  field("timer", baseline.method.timer);
  field("mode", baseline.method.mode);
  field("too_long_for_burst", baseline.method.too_long_for_burst, optional_key);
  field("maybe_power_capped", baseline.method.maybe_power_capped, optional_key);
  field("cache", baseline.method.cache);
  field("card", baseline.method.card, optional_key);
  field("tolerance", baseline.tolerance);
  field("valid_when", baseline.valid_when);
  field("note", baseline.note, optional_key);
  field("clock_mhz", baseline.clock_mhz);
  field("kernels", baseline.kernels, optional_key);
}

void fields(Is<Baselines> auto& baselines, auto& field) {
  field("device", baselines.device, optional_key);
  field("recorded_date", baselines.recorded_date, optional_key);
  field("previous_recorded_date", baselines.previous_recorded_date, optional_key);
  field("commit", baselines.commit, optional_key);
  field("note", baselines.note, optional_key);
  field("toolchain", baselines.toolchain, optional_key);
  field("measure", baselines.recipe);
  field("default_valid_when", baselines.default_valid_when, optional_key);
  field("cases", baselines.cases);
}

void read_json(json::Value in, Recipe& recipe) {
  read_strictly(in, recipe);
  if (recipe.timer && recipe.timer != results::Timer::cupti && recipe.timer != results::Timer::events) {
    in["timer"].fail("expected cupti or events");
  }
}

void read_json(json::Value in, Baseline& baseline) {
  read_strictly(in, baseline);
  for (const char* key : {"value", "span", "controlled", "tolerance", "clock_mhz"}) {
    if (const auto figure = in.find(key); figure && figure->number() <= 0) figure->fail("expected a number above 0");
  }
  if (baseline.tolerance >= 1.0) in["tolerance"].fail("expected a fraction below 1, such as 0.05 for 5%");
}
// NOLINTEND(misc-use-internal-linkage)

std::string to_json(const Baselines& baselines) {
  json::Writer out(2);
  out.begin_object().key("format").string(format_name).key("version").integer(format_version);
  json::write_fields(out, baselines);
  return out.end_object().finish();
}

Baselines read_baselines(json::Value root) {
  if (const auto format = root.find("format"); !format || format->string() != format_name) {
    root.fail("this is no baselines file; `warpgauge baseline record` makes one");
  }
  if (root["version"].integer() != format_version) {
    root["version"].fail(text::format("this Warpgauge reads version {}; install a newer Warpgauge", format_version));
  }
  Baselines baselines;
  read_strictly(root, baselines, {"format", "version"});
  std::unordered_set<std::string> keys;
  for (const Baseline& each : baselines.cases) {
    if (!keys.insert(each.name.key()).second) root["cases"].fail(each.name.id() + " appears twice");
  }
  return baselines;
}

}  // namespace wg::verdict

// The JSON form of what a task is told to measure. Both ends are one program, so it has no version.
#pragma once

#include "driver/campaign.hpp"
#include "results/fields.hpp"
#include "verdict/comparison.hpp"

namespace wg::driver {

void fields(json::Is<Program> auto& program, auto& field) {
  field("arguments", program.arguments);
  field("folder", program.folder);
  field("environment", program.environment);
  field("script", program.script);
}

void fields(json::Is<AxisOverride> auto& given, auto& field) {
  field("name", given.name);
  field("exponents", given.exponents);
  field("values", given.values);
}

void fields(json::Is<Selection> auto& selection, auto& field) {
  field("benchmarks", selection.benchmarks);
  field("filters", selection.filters);
  field("overrides", selection.overrides);
}

/// Without the device, which each task has for itself.
void fields(json::Is<Settings> auto& settings, auto& field) {
  field("timer", settings.gpu.timer);
  field("variants", settings.variants);
  field("mode", settings.mode);
  field("cache", settings.cache);
  field("launches", settings.launches);
  field("valid_when", settings.valid_when);
  field("retries", settings.retries);
  field("time_limit", settings.time_limit);
}

void fields(json::Is<Campaign> auto& campaign, auto& field) {
  field("programs", campaign.programs);
  field("selection", campaign.selection);
  field("settings", campaign.settings);
  field("precision", campaign.stopping.precision);
  field("min_rounds", campaign.stopping.min_rounds);
  field("max_rounds", campaign.stopping.max_rounds);
  field("max_seconds", campaign.stopping.max_seconds);
  field("processes", campaign.processes);
}

}  // namespace wg::driver

namespace wg::verdict {

void fields(json::Is<CaseMargin> auto& special, auto& field) {
  field("pattern", special.pattern);
  field("margin", special.margin);
}

void fields(json::Is<Rules> auto& rules, auto& field) {
  field("margin", rules.margin);
  field("case_margins", rules.case_margins);
  field("span_margin", rules.span_margin);
  field("across_devices", rules.across_devices);
}

}  // namespace wg::verdict

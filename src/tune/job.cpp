#include "tune/job.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::tune {
namespace {

using protocol::Axis;
using protocol::AxisKind;

bool has(const std::vector<std::string>& names, const std::string& name) { return std::ranges::count(names, name) > 0; }

/// An axis's values once -a and --baseline have had their say.
Parameter parameter_of(const Axis& axis, const Plan& plan) {
  Parameter parameter{axis.name, axis.values};
  for (const driver::AxisOverride& given : plan.selection.overrides) {
    if (given.name == axis.name) parameter.values = values_for(given, axis.kind);
  }
  if (const auto first = plan.baseline.find(axis.name)) {
    const driver::AxisOverride given{.name = axis.name, .values = std::string(*first)};
    parameter.values.insert(parameter.values.begin(), values_for(given, axis.kind).front());
  }
  for (const std::string& value : parameter.values) {
    if (axis.kind != AxisKind::type || has(axis.values, value)) continue;
    throw InputError(
        text::format("axis {} has no type '{}'. Its types: {}", axis.name, value, text::join(axis.values, ", ")));
  }
  return parameter;
}

void check_names(const driver::Catalog& catalog, const Plan& plan) {
  std::set<std::string> known;
  for (const protocol::Benchmark& benchmark : catalog) {
    if (!text::matches_any(plan.selection.benchmarks, benchmark.name)) continue;
    for (const Axis& axis : benchmark.axes) known.insert(axis.name);
  }
  for (const auto* names : {&plan.axes, &plan.per}) {
    for (const std::string& name : *names) {
      if (known.contains(name)) continue;
      throw InputError(text::format("no axis is named '{}'. The axes: {}", name,
                                    known.empty() ? "none" : text::join({known.begin(), known.end()}, ", ")));
    }
  }
  for (const std::string& name : plan.per) {
    if (has(plan.axes, name))
      throw InputError(text::format("--per: {} is a parameter, and must be an axis of the workloads", name));
  }
  for (const Parameter& macro : plan.macros) {
    if (known.contains(macro.name)) throw InputError(text::format("{} names both a macro and an axis", macro.name));
  }
  for (const results::Label& first : plan.baseline) {
    if (has(plan.axes, first.name) || std::ranges::count(plan.macros, first.name, &Parameter::name) > 0) continue;
    throw InputError(text::format("--baseline: {} is no parameter", first.name));
  }
}

}  // namespace

protocol::Point Job::point(const protocol::Point& workload, Candidate candidate) const {
  const results::Labels values = space.values(candidate);
  protocol::Point chosen = workload;
  for (results::Label& axis : chosen.axes) {
    if (const auto value = values.find(axis.name)) axis.value = *value;
  }
  return chosen;
}

results::Labels Job::axes_of(const protocol::Point& workload) const {
  results::Labels axes = workload.axes;
  std::erase_if(axes, [&](const results::Label& axis) {
    return std::ranges::count(space.parameters(), axis.name, &Parameter::name) > 0;
  });
  return axes;
}

Parameter parse_macro(std::string_view text) {
  const driver::AxisOverride given = driver::parse_axis_override(text);
  const auto is_name_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (!std::ranges::all_of(given.name, is_name_letter) || given.name == "output" || given.name == "defines") {
    throw InputError(text::format("'{}' cannot be a macro's name", given.name));
  }
  const bool is_list = given.values.starts_with('[');
  if (!is_list && given.values.find(',') != std::string::npos) {
    throw InputError(text::format("write a list in brackets, as {}=[{}]", given.name, given.values));
  }
  const bool is_range =
      is_list && given.values.find(':') != std::string::npos && given.values.find("::") == std::string::npos;
  return {given.name, values_for(given, given.exponents || is_range ? AxisKind::integer : AxisKind::string), true};
}

std::vector<Parameter> macros_of(const Plan& plan) {
  std::vector<Parameter> macros = plan.macros;
  for (Parameter& macro : macros) {
    if (const auto first = plan.baseline.find(macro.name)) macro.values.emplace(macro.values.begin(), *first);
  }
  return macros;
}

std::vector<Job> plan_jobs(const driver::Catalog& catalog, const Plan& plan) {
  // The workloads are the points that are left once each parameter has a single value.
  driver::Catalog narrowed = catalog;
  for (protocol::Benchmark& benchmark : narrowed) {
    for (Axis& axis : benchmark.axes) {
      if (has(plan.axes, axis.name)) axis.values.resize(1);
    }
  }
  driver::Selection selection = plan.selection;
  std::erase_if(selection.overrides, [&](const driver::AxisOverride& given) { return has(plan.axes, given.name); });
  const std::vector<protocol::Point> points = driver::select_points({narrowed}, selection).front();
  check_names(catalog, plan);

  std::vector<Job> jobs;
  for (const protocol::Benchmark& benchmark : catalog) {
    if (std::ranges::count(points, benchmark.name, &protocol::Point::benchmark) == 0) continue;
    std::vector<Parameter> parameters = macros_of(plan);
    for (const Axis& axis : benchmark.axes) {
      if (has(plan.axes, axis.name)) parameters.push_back(parameter_of(axis, plan));
    }
    if (parameters.empty()) continue;
    const Space space(std::move(parameters));
    const auto earlier = std::ssize(jobs);
    for (const protocol::Point& point : points) {
      if (point.benchmark != benchmark.name) continue;
      results::Labels shared = point.axes;
      std::erase_if(shared, [&](const results::Label& axis) { return !has(plan.per, axis.name); });
      const auto found = std::ranges::find(jobs.begin() + earlier, jobs.end(), shared, &Job::shared);
      Job& job = found != jobs.end() ? *found : jobs.emplace_back(Job{space, shared});
      job.workloads.push_back(job.point(point, baseline));
    }
  }
  if (jobs.empty()) throw InputError("no selected case has a parameter");
  return jobs;
}

}  // namespace wg::tune

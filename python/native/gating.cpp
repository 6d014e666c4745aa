// What the pytest plug-in needs: runs joined into one, and a baselines file to gate on and record into.
#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "bindings.hpp"
#include "driver/provenance.hpp"
#include "driver/sampler.hpp"
#include "results/fields.hpp"
#include "support/files.hpp"
#include "verdict/baselines.hpp"
#include "verdict/gate.hpp"

namespace wg::python {
namespace {

namespace nb = nanobind;
using results::Run;
using verdict::Baselines;

Run joined(const std::vector<Run>& runs) {
  Run all = runs.at(0);
  for (const Run& run : std::span(runs).subspan(1)) {
    const auto device = run.devices.empty() ? std::nullopt : std::optional(run.devices.front());
    driver::record(all, {.device = device, .toolchain = run.toolchain, .notes = run.notes});
    all.cases.insert(all.cases.end(), run.cases.begin(), run.cases.end());
  }
  return all;
}

const verdict::Baseline* baseline_of(const Baselines& baselines, const std::string& name) {
  const auto found = std::ranges::find(baselines.cases, name, [](const auto& each) { return each.name.benchmark; });
  return found != baselines.cases.end() ? &*found : nullptr;
}

/// `measure` gives a run of the one case `name`, and is called again if that looks slow.
verdict::Comparison gate(const Baselines& baselines, const std::string& name, const std::function<Run()>& measure,
                         double margin) {
  Baselines one{.device = baselines.device, .toolchain = baselines.toolchain};
  if (const auto* baseline = baseline_of(baselines, name)) one.cases.push_back(*baseline);
  const auto measure_side = [&](const verdict::OpenPoints& /*open*/) {
    const Run run = measure();
    return verdict::side_of({&run, 1});
  };
  const auto judge = [&](const verdict::Side& measured) { return compare(side_of(one), measured, {.margin = margin}); };
  return verdict::pass_through({.measure = measure_side, .judge = judge});
}

/// Baselines of tests that did not run stay as they are.
void record(Baselines& baselines, const Run& run, const std::string& path) {
  verdict::Occasion occasion{.date = driver::today()};
  if (!baselines.cases.empty()) {
    for (const results::Case& measured : run.cases) occasion.cases.push_back(id(measured));
  }
  verdict::record(verdict::side_of({&run, 1}), occasion, baselines);
  replace_file(path, to_json(baselines));
}

}  // namespace

void define_gating(nb::module_& module) {
  module.def("join", &joined);
  nb::class_<Baselines>(module, "Baselines")
      .def(nb::init<>())
      .def_static(
          "read",
          [](const std::string& path) { return verdict::read_baselines(json::Document(read_file(path)).root()); })
      .def("names",
           [](const Baselines& baselines) {
             nb::list names;
             for (const verdict::Baseline& each : baselines.cases) names.append(each.name.benchmark);
             return names;
           })
      .def("valid_when",
           [](const Baselines& baselines, const std::string& name) {
             const auto* baseline = baseline_of(baselines, name);
             return json::to_text(baseline != nullptr && baseline->valid_when ? *baseline->valid_when
                                                                              : baselines.default_valid_when);
           })
      .def("gate", &gate)
      .def("record", &record);
}

}  // namespace wg::python

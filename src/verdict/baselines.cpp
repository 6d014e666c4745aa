#include "verdict/baselines.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "verdict/noise.hpp"

namespace wg::verdict {
namespace {

using results::Status;

double rounded(double value, int digits) { return *text::to_number(text::format("{:.{}g}", value, digits)); }

/// A recording's processes share one day's conditions, which a later run does not, so the assumed offset is added.
double interval_of(const Measurement& measured, Quantity quantity) {
  const stats::Variance variance = quantity == Quantity::span ? measured.span->variance : measured.busy.variance;
  const stats::Variance later{.value = measured.processes > 1 ? assumed_offset(measured, quantity, 0) : 0};
  return rounded(stats::half_width(variance + later), 2);
}

stats::Estimate estimate_of(double value, double interval) {
  const double deviation = interval / stats::half_width({.value = 1});
  return {.value = value, .variance = {.value = deviation * deviation}};
}

void take(const Measurement& measured, Baseline& baseline) {
  constexpr int digits = 5;
  baseline.name = measured.name;
  baseline.method = measured.method;
  baseline.value = rounded(measured.busy.value, digits);
  baseline.interval = interval_of(measured, Quantity::busy);
  baseline.kernels = measured.kernels;
  for (results::Kernel& kernel : baseline.kernels) kernel.time = rounded(kernel.time, 3);
  baseline.clock_mhz = measured.clock_mhz ? std::optional(rounded(*measured.clock_mhz, 4)) : std::nullopt;
  baseline.span = baseline.span_interval = baseline.controlled = std::nullopt;
  if (measured.controlled) baseline.controlled = rounded(*measured.controlled, digits);
  if (!measured.span || measured.span->value <= 0) return;
  baseline.span = rounded(measured.span->value, digits);
  baseline.span_interval = interval_of(measured, Quantity::span);
}

void claim_device(const Measurement& measured, Baselines& baselines) {
  const std::string& device = measured.method.device;
  if (baselines.device.empty()) baselines.device = device;
  if (device.empty() || device == baselines.device) return;
  throw InputError(
      text::format("these baselines belong to {}; record {} in a file of its own", baselines.device, device));
}

void stamp(const Side& measured, const Occasion& occasion, Baselines& baselines) {
  baselines.previous_recorded_date = std::exchange(baselines.recorded_date, occasion.date);
  baselines.commit = measured.commit;
  baselines.note = occasion.note.value_or(baselines.note);
  baselines.toolchain = measured.setting;
  std::erase_if(baselines.toolchain, [](const auto& label) { return label.name == "device" || label.name == "card"; });
}

}  // namespace

Side side_of(const Baselines& baselines) {
  Side side{.setting = baselines.toolchain, .commit = baselines.commit, .date = baselines.recorded_date};
  if (!baselines.device.empty()) side.setting.insert(side.setting.begin(), {"device", baselines.device});
  for (const Baseline& baseline : baselines.cases) {
    Measurement& measured = side.cases.emplace_back(Measurement{.name = baseline.name,
                                                                .method = baseline.method,
                                                                .margin = baseline.tolerance,
                                                                .busy = estimate_of(baseline.value, baseline.interval),
                                                                .controlled = baseline.controlled,
                                                                .kernels = baseline.kernels,
                                                                .clock_mhz = baseline.clock_mhz});
    measured.method.device = baselines.device;
    if (baseline.span) measured.span = estimate_of(*baseline.span, baseline.span_interval.value_or(baseline.interval));
    if (!baseline.method.card.empty() && !side.setting.find("card"))
      side.setting.push_back({"card", baseline.method.card});
  }
  return side;
}

Recording record(const Side& measured, const Occasion& occasion, Baselines& baselines) {
  std::unordered_map<std::string, std::size_t> position;
  for (const Baseline& baseline : baselines.cases) position.emplace(baseline.name.key(), position.size());

  Recording recording{.notes = measured.notes};
  std::unordered_set<std::string> present, stopped_points;
  for (const Measurement& each : measured.cases) {
    (each.stops_point() ? stopped_points : present).insert(each.name.key());
    if (each.status != Status::ok) {
      recording.left_out.push_back(each);
      continue;
    }
    claim_device(each, baselines);
    const auto [found, is_new] = position.emplace(each.name.key(), baselines.cases.size());
    Baseline& baseline = is_new ? baselines.cases.emplace_back() : baselines.cases[found->second];
    take(each, baseline);
    baseline.date = occasion.date;
    if (!occasion.cases.empty()) baseline.note = occasion.note.value_or(baseline.note);
    recording.recorded.push_back(each.name.id());
  }
  if (occasion.cases.empty() && recording.recorded.empty()) return recording;

  // A failure may be that of a whole program, whose cases are then absent without being gone.
  const bool complete = std::ranges::count(recording.left_out, Status::failed, &Measurement::status) == 0;
  std::erase_if(baselines.cases, [&](const Baseline& baseline) {
    const CaseName& name = baseline.name;
    const bool gone = complete && name.matches_any(occasion.cases) && !present.contains(name.key()) &&
                      !stopped_points.contains(name.point());
    if (gone) recording.removed.push_back(name.id());
    return gone;
  });
  if (occasion.cases.empty()) stamp(measured, occasion, baselines);
  return recording;
}

}  // namespace wg::verdict

#include "results/validity.hpp"

#include <algorithm>

#include "support/enum_names.hpp"
#include "support/text.hpp"

namespace wg::results {
namespace {

bool contains(const std::vector<Throttle>& reasons, Throttle reason) {
  return std::ranges::find(reasons, reason) != reasons.end();
}

template <class T, class Worse>
void keep_worse(std::optional<T>& kept, const std::optional<T>& other, Worse worse) {
  if (other) kept = kept ? worse(*kept, *other) : *other;
}

bool allows(const Policy& policy, Throttle reason, bool sustained) {
  if (!policy.require_no_throttle) return true;
  if (policy.allow_throttle) return contains(*policy.allow_throttle, reason);
  return reason == Throttle::gpu_idle || (sustained && reason == Throttle::sw_power_cap);
}

}  // namespace

std::vector<Throttle> throttles_in(std::uint64_t mask) {
  std::vector<Throttle> reasons;
  for (std::size_t bit = 0; bit < names_of(Throttle{}).size(); ++bit) {
    if ((mask >> bit & 1) != 0) reasons.push_back(static_cast<Throttle>(bit));
  }
  return reasons;
}

void GpuState::include(const GpuState& other) {
  keep_worse(throttle, other.throttle, [](std::vector<Throttle> all, const std::vector<Throttle>& more) {
    for (const Throttle reason : more) {
      if (!contains(all, reason)) all.push_back(reason);
    }
    return all;
  });
  keep_worse(sm_clock_mhz, other.sm_clock_mhz, std::ranges::min);
  keep_worse(temperature_c, other.temperature_c, std::ranges::max);
  keep_worse(on_ac_power, other.on_ac_power, std::ranges::min);
  keep_worse(other_process_busy, other.other_process_busy, std::ranges::max);
}

bool GpuState::throttled_by(Throttle reason) const { return throttle && contains(*throttle, reason); }

bool GpuState::empty() const {
  return !throttle && !sm_clock_mhz && !temperature_c && !on_ac_power.has_value() && !other_process_busy.has_value();
}

std::string violation(const Policy& policy, const GpuState& state, bool sustained) {
  std::vector<std::string> broken;
  for (const Throttle reason : state.throttle.value_or(std::vector<Throttle>{})) {
    if (!allows(policy, reason, sustained)) broken.push_back(text::format("throttled by {}", name(reason)));
  }
  if (policy.min_clock_sm && state.sm_clock_mhz && *state.sm_clock_mhz < *policy.min_clock_sm) {
    broken.push_back(text::format("SM clock {:.0f} MHz is below {}", *state.sm_clock_mhz, *policy.min_clock_sm));
  }
  if (policy.max_temp_c && state.temperature_c && *state.temperature_c > *policy.max_temp_c) {
    broken.push_back(text::format("temperature {:.0f} °C is above {}", *state.temperature_c, *policy.max_temp_c));
  }
  if (policy.require_ac && !state.on_ac_power.value_or(true)) broken.emplace_back("running on battery");
  if (state.other_process_busy.value_or(false)) broken.emplace_back("another process was busy on the GPU");
  return text::join(broken, "; ");
}

std::vector<std::string> unchecked_rules(const Policy& policy, const GpuState& state) {
  std::vector<std::string> rules;
  if (policy.require_no_throttle && !state.throttle) rules.emplace_back("require_no_throttle");
  if (policy.min_clock_sm && !state.sm_clock_mhz) rules.emplace_back("min_clock_sm");
  if (policy.max_temp_c && !state.temperature_c) rules.emplace_back("max_temp_c");
  if (policy.require_ac && !state.on_ac_power.has_value()) rules.emplace_back("require_ac");
  if (!state.other_process_busy.has_value()) rules.emplace_back("no other process");
  return rules;
}

}  // namespace wg::results

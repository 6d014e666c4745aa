// The GPU's state while it was measured, and the policy that says whether to trust the measurement.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wg::results {

/// Value `n` is bit `n` of NVML's mask of reasons.
enum class Throttle {
  gpu_idle,
  applications_clocks_set,
  sw_power_cap,
  hw_slowdown,
  sync_boost,
  sw_thermal_slowdown,
  hw_thermal_slowdown,
  hw_power_brake_slowdown,
  display_clocks_setting,
};
constexpr auto names_of(Throttle /*tag*/) {
  return std::array{
      "GpuIdle",           "ApplicationsClocksSet", "SwPowerCap",           "HwSlowdown",          "SyncBoost",
      "SwThermalSlowdown", "HwThermalSlowdown",     "HwPowerBrakeSlowdown", "DisplayClocksSetting"};
}

std::vector<Throttle> throttles_in(std::uint64_t mask);

/// The worst readings over a stretch of time. What could not be read is absent.
struct GpuState {
  std::optional<std::vector<Throttle>> throttle;
  std::optional<double> sm_clock_mhz;
  std::optional<double> temperature_c;
  std::optional<bool> on_ac_power;
  std::optional<bool> other_process_busy;

  /// Keeps the worse of each reading.
  void include(const GpuState& other);
  bool throttled_by(Throttle reason) const;
  bool empty() const;
};

/// `valid_when`. Another process must never be busy on the GPU.
struct Policy {
  bool require_no_throttle = true;
  /// Absent: GpuIdle, and in sustained mode SwPowerCap too.
  std::optional<std::vector<Throttle>> allow_throttle;
  std::optional<double> min_clock_sm;  // MHz
  std::optional<double> max_temp_c;
  bool require_ac = false;
};

/// Why a measurement made in `state` is invalid, or an empty string.
std::string violation(const Policy& policy, const GpuState& state, bool sustained);

/// The rules of `policy` that `state` holds no reading for.
std::vector<std::string> unchecked_rules(const Policy& policy, const GpuState& state);

}  // namespace wg::results

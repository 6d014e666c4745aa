// Series with a known step or none, for the tests and for the figures in docs/history.md.
#pragma once

#include <cstdint>
#include <vector>

namespace wg::history {

inline constexpr double simulated_noise = 0.01;

struct Simulation {
  int points = 200;
  double correlation = 0;
  bool noise_is_innovation = false;  // the 1% is that of each new shock, so that the series itself varies more
  double spike_rate = 0;             // spikes are 10 standard deviations high
  double step = 0;                   // in standard deviations, up or down, anywhere in the middle half
};

/// Shares of the series.
struct Outcomes {
  double alarms = 0;   // with any step found
  double placed = 0;   // with just one, within 5 points of the true one
  double covered = 0;  // of those with just one, with the true one inside its range
};

/// Each series is analyzed as a history of its own, unless `together`.
Outcomes simulate(const Simulation& simulation, int count, std::uint64_t seed, bool together = false);

}  // namespace wg::history

// Simulated suites with known changes, judged by the real rules. The calibration benchmark uses it too.
#pragma once

#include <array>
#include <cstdint>

namespace wg::simulation {

/// Kernels take 5 µs to 1 ms. Each kind but `h100` is a few times worse than an H100, so that the margin alone cannot
/// keep it quiet.
enum class Noise {
  h100,      // offsets of 0.2% and 20 ns; rounds vary by 1.5% below 17 µs, and by 0.2% above 125 µs
  gaussian,  // rounds vary by 2%
  skewed,    // the same, with an exponential tail
  two_mode,  // a fifth of launches take 20% longer, and a fifth of placements 3%
  drifting,  // the whole device wanders by 1% between rounds
  offsets,   // processes differ by 1%, half of its variance shared by their cases, and by more in some cases
};
constexpr auto names_of(Noise /*tag*/) {
  return std::array{"h100", "gaussian", "skewed", "two_mode", "drifting", "offsets"};
}

enum class Design { single_runs, three_runs, ab };
constexpr auto names_of(Design /*tag*/) { return std::array{"single_runs", "three_runs", "ab"}; }

struct Experiment {
  Noise noise = Noise::h100;
  Design design = Design::single_runs;
  int cases = 10;
  int suites = 100;
  double slowdown = 0;  // of each suite's first case, in margins
  std::uint64_t seed = 1;
};

/// Shares from 0 to 1.
struct Rates {
  double alarms = 0;    // of suites, with any unchanged case SLOW or FAST
  double coverage = 0;  // of intervals, holding the true change
  double unsure = 0;    // of rows
  double found = 0;     // of suites, with the first case SLOW
};

Rates simulate(const Experiment& experiment);

}  // namespace wg::simulation

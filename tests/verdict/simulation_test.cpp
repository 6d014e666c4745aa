#include "simulation.hpp"

#include <gtest/gtest.h>

#include "support/enum_names.hpp"

namespace wg::simulation {
namespace {

void expect_calibrated(Design design, std::initializer_list<Noise> noises) {
  double large_alarms = 0;
  double large_suites = 0;
  for (const Noise noise : noises) {
    SCOPED_TRACE(name(noise));
    const Rates small =
        simulate({.noise = noise, .design = design, .cases = 10, .suites = design == Design::single_runs ? 1000 : 300});
    EXPECT_LE(small.alarms, 0.02);
    EXPECT_NEAR(small.coverage, 0.96, 0.03);

    // Large suites cost too much to count 2% of each kind, so their alarms are counted together.
    for (const auto& [cases, suites] : {std::pair{100, 25}, {1000, 3}}) {
      const Rates large = simulate({.noise = noise, .design = design, .cases = cases, .suites = suites});
      EXPECT_NEAR(large.coverage, 0.96, 0.03) << cases << " cases";
      large_alarms += large.alarms * suites;
      large_suites += suites;
    }
  }
  EXPECT_LE(large_alarms / large_suites, 0.02);
}

constexpr auto every_noise = {Noise::h100,     Noise::gaussian, Noise::skewed,
                              Noise::two_mode, Noise::drifting, Noise::offsets};

// One run cannot show offsets between processes that exceed those of `h100`.
TEST(Simulation, SingleRunsRarelyCryWolfAndTheirIntervalsCover) {
  expect_calibrated(Design::single_runs,
                    {Noise::h100, Noise::gaussian, Noise::skewed, Noise::two_mode, Noise::drifting});
}

TEST(Simulation, RepeatedRunsRarelyCryWolfAndTheirIntervalsCover) {
  expect_calibrated(Design::three_runs, every_noise);
}

TEST(Simulation, StoppingCaseByCaseRarelyCriesWolfAndItsIntervalsCover) { expect_calibrated(Design::ab, every_noise); }

TEST(Simulation, ASlowdownOfTwiceTheMarginIsFoundInAnH100sNoise) {
  for (const Design design : {Design::single_runs, Design::three_runs, Design::ab}) {
    for (const auto& [cases, suites] : {std::pair{10, 200}, {100, 50}, {1000, design == Design::ab ? 20 : 40}}) {
      EXPECT_GE(simulate({.design = design, .cases = cases, .suites = suites, .slowdown = 2}).found, 0.9 - 1e-9)
          << name(design) << ", " << cases << " cases";
    }
  }
}

}  // namespace
}  // namespace wg::simulation

#include "history/steps.hpp"

#include <gtest/gtest.h>

#include <random>

#include "simulation.hpp"

namespace wg::history {
namespace {

constexpr int count = 1000;
constexpr Simulation plain{}, spiky{.spike_rate = 0.02}, correlated{.correlation = 0.5};

Simulation with_step(Simulation simulation, double step) {
  simulation.step = step;
  return simulation;
}

/// Each pair is a level and its length.
std::vector<double> series(std::initializer_list<std::pair<double, int>> levels, double noise = 0.002) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  std::vector<double> values;
  for (const auto& [level, length] : levels) {
    for (int i = 0; i < length; ++i) values.push_back(level + noise * normal(random));
  }
  return values;
}

std::vector<int> steps_in(const std::vector<double>& values) {
  std::vector<int> places;
  for (const Step& step : find_levels(values, 0.005).steps) places.push_back(step.at);
  return places;
}

TEST(SimulatedHistory, AtMostOneQuietSeriesInAHundredRaisesAChange) {
  for (const Simulation& noise : {plain, spiky, correlated}) EXPECT_LE(simulate(noise, count, 1).alarms, 0.01);
}

TEST(SimulatedHistory, AStepOfTwoDeviationsIsPlacedWithinFivePoints) {
  for (const bool together : {false, true}) {
    EXPECT_GE(simulate(with_step(plain, 2), count, 2, together).placed, 0.97);
    EXPECT_GE(simulate(with_step(spiky, 2), count, 2, together).placed, 0.97);
    EXPECT_GE(simulate(with_step(correlated, 2), count, 2, together).placed, 0.90);
  }
}

TEST(SimulatedHistory, AStepOfOneAndAHalfDeviationsIsPlacedInPlainNoise) {
  EXPECT_GE(simulate(with_step(plain, 1.5), count, 3).placed, 0.95);
}

TEST(SimulatedHistory, TheRangeHoldsTheTrueStep) {
  for (const Simulation& noise : {plain, spiky, correlated}) {
    EXPECT_GE(simulate(with_step(noise, 2), count, 4).covered, 0.95);
  }
}

TEST(SimulatedHistory, AQuietSuiteOfAThousandCasesShowsNoChangeAtAll) {
  for (const Simulation& noise : {plain, spiky}) EXPECT_EQ(simulate(noise, count, 5, true).alarms, 0);
}

TEST(Steps, SeveralAreEachPlacedExactly) {
  EXPECT_EQ(steps_in(series({{0, 30}, {0.05, 20}, {0.02, 50}, {0.7, 9}})), (std::vector{30, 50, 100}));
}

TEST(Steps, ASlowdownThatIsSoonRevertedIsFoundInALongSeries) {
  EXPECT_EQ(steps_in(series({{0, 500}, {0.03, 5}, {0, 500}})), (std::vector{500, 505}));
}

TEST(Steps, ThreeRunsOnEachSideAreEnough) { EXPECT_EQ(steps_in(series({{0, 3}, {0.1, 3}})), std::vector{3}); }

TEST(Steps, TwoLateRunsAreNotYetAStep) {
  const Levels levels = find_levels(series({{0, 40}, {0.1, 2}}), 0.005);
  EXPECT_TRUE(levels.steps.empty());
  EXPECT_EQ(levels.settled, 40);
  EXPECT_EQ(steps_in(series({{0, 40}, {0.1, 3}})), std::vector{40});
}

TEST(Steps, ASeriesWithoutNoiseHasOnlyItsTrueSteps) {
  EXPECT_TRUE(steps_in(series({{1, 50}}, 0)).empty());
  EXPECT_EQ(steps_in(series({{1, 20}, {1.01, 20}}, 0)), std::vector{20});
}

TEST(Steps, OnesBelowTheLeastHeightAreIgnored) {
  EXPECT_TRUE(steps_in(series({{0, 50}, {0.003, 50}}, 0.0001)).empty());
}

TEST(Steps, ACoarseTimerThatFlipsBetweenTwoReadingsRaisesNone) {
  std::mt19937_64 random(6);
  for (const double share : {0.03, 0.1, 0.2, 0.5}) {
    int alarms = 0;
    for (int trial = 0; trial < 200; ++trial) {
      std::vector<double> values(200);
      for (double& value : values) value = std::bernoulli_distribution(share)(random) ? 0.4 : 0;
      alarms += steps_in(values).empty() ? 0 : 1;
    }
    EXPECT_LE(alarms, 4) << share;
  }
}

TEST(Steps, AnySeriesGetsOrderedStepsInsideTheirRanges) {
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<double> values(1 + random() % 60);
    double level = 0;
    for (double& value : values) {
      if (random() % 8 == 0) level += std::cauchy_distribution(0.0, 0.1)(random);
      value = level + (trial % 2 == 0 ? 0 : std::cauchy_distribution(0.0, 0.001)(random));
    }
    const Levels levels = find_levels(values, 0.005);
    ASSERT_EQ(levels.means.size(), levels.steps.size() + 1);
    int previous = 0;
    for (const Step& step : levels.steps) {
      ASSERT_TRUE(previous < step.at && step.last_before < step.at && step.at <= step.first_after);
      ASSERT_LT(step.first_after, std::ssize(values));
      previous = step.at;
    }
  }
}

}  // namespace
}  // namespace wg::history

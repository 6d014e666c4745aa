#include "worker/pacing.hpp"

#include <gtest/gtest.h>

namespace wg::worker {
namespace {

using results::Mode;

TEST(Pacing, LongerKernelsGetFewerLaunchesAndTheLongestAreSustained) {
  const auto launches = [](double seconds) { return plan_burst({}, Mode::burst, seconds).launches; };
  EXPECT_EQ(launches(2e-6), 24);
  EXPECT_EQ(launches(90e-6), 11);
  EXPECT_EQ(launches(1e-3), 4);
  EXPECT_EQ(launches(25e-3), 1);
  EXPECT_EQ(mode_for({}, 25e-3), Mode::burst);
  EXPECT_EQ(mode_for({}, 35e-3), Mode::sustained);
}

}  // namespace
}  // namespace wg::worker

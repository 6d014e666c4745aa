#include "worker/pacing.hpp"

#include <gtest/gtest.h>

#include "worker/arena.hpp"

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

TEST(Arena, ALaterRoundIsPlacedElsewhere) {
  const auto host = gpu::open_host();
  Arena arena(*host);
  const void* first = arena.allocate(4096);
  arena.end_round();
  EXPECT_NE(arena.allocate(4096), first);
}

}  // namespace
}  // namespace wg::worker

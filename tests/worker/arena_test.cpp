#include "worker/arena.hpp"

#include <gtest/gtest.h>

#include <set>

namespace wg::worker {
namespace {

class ArenaOnHost : public testing::Test {
 protected:
  void* round_of(std::size_t bytes) {
    void* memory = arena.allocate(bytes);
    arena.end_round();
    return memory;
  }

  std::unique_ptr<gpu::Platform> host = gpu::open_host();
  Arena arena{*host};
  std::size_t quarter = host->memory_to_hold() / 4;
};

TEST_F(ArenaOnHost, PlacesRoundsElsewhereUntilItIsFullAndThenReusesTheOldest) {
  const std::array first{round_of(quarter), round_of(quarter), round_of(quarter), round_of(quarter)};
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), first.size());
  for (void* oldest : first) EXPECT_EQ(round_of(quarter), oldest);
}

TEST_F(ArenaOnHost, LeavesNothingOfAnEarlierRoundInABlockThatItReuses) {
  auto* const block = static_cast<char*>(round_of(4 * quarter));
  block[0] = block[4 * quarter - 1] = 7;
  ASSERT_EQ(round_of(4 * quarter), block);
  EXPECT_EQ(block[0] | block[4 * quarter - 1], 0);
}

TEST_F(ArenaOnHost, NeverGivesOneBlockTwiceInARound) {
  round_of(quarter);
  std::set<void*> blocks;
  for (int i = 0; i < 6; ++i) blocks.insert(arena.allocate(quarter));
  EXPECT_EQ(blocks.size(), 6);
}

TEST_F(ArenaOnHost, FreesABenchmarksOwnMemoryAndNeverReusesIt) {
  auto theirs = std::make_shared<int>();
  const std::weak_ptr<int> watched = theirs;
  arena.hold(4 * quarter, std::move(theirs));
  arena.end_round();
  const void* address = watched.lock().get();
  ASSERT_NE(address, nullptr);
  EXPECT_NE(round_of(4 * quarter), address);
  EXPECT_TRUE(watched.expired());
}

}  // namespace
}  // namespace wg::worker

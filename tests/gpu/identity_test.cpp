#include "results/identity.hpp"

#include <gtest/gtest.h>

#include "gpu/activity.hpp"

namespace wg::gpu {
namespace {

Activity kernel(std::string_view name, std::uint64_t arguments) {
  return {.name = name,
          .stream = 7,
          .grid = {1, 1, 1},
          .block = {32, 1, 1},
          .code = Code{.hash = name.size()},
          .arguments = arguments,
          .arguments_known = true};
}

std::optional<std::uint64_t> identity_of(std::vector<Activity> launch) {
  launch.insert(launch.begin(), {.name = opening_kernel, .stream = 7});
  for (std::uint32_t call = 0; Activity& work : launch) {
    work.call = ++call;
    work.start_ns = work.end_ns = call;
  }
  return launch_identity(attribute(std::move(launch), 1).kernels);
}

TEST(LaunchIdentity, FollowsCodeArgumentsOrderAndStreamsButNotNames) {
  const auto first = identity_of({kernel("a", 1), kernel("bb", 2)});
  ASSERT_TRUE(first);
  EXPECT_EQ(first, identity_of({kernel("x", 1), kernel("yy", 2)}));
  EXPECT_NE(first, identity_of({kernel("aaa", 1), kernel("bb", 2)}));
  EXPECT_NE(first, identity_of({kernel("a", 1), kernel("bb", 3)}));
  EXPECT_NE(first, identity_of({kernel("bb", 2), kernel("a", 1)}));
  Activity elsewhere = kernel("bb", 2);
  elsewhere.stream = 8;
  EXPECT_NE(first, identity_of({kernel("a", 1), elsewhere}));
}

TEST(LaunchIdentity, IsAbsentIfAnyPartIsUnknown) {
  Activity from_graph = kernel("bb", 2), unread = kernel("bb", 2);
  from_graph.arguments_known = false;
  unread.code.reset();
  EXPECT_FALSE(identity_of({kernel("a", 1), from_graph}));
  EXPECT_FALSE(identity_of({kernel("a", 1), unread}));
}

}  // namespace
}  // namespace wg::gpu

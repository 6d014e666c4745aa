#include "gpu/activity.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <set>

namespace wg::gpu {
namespace {

using testing::ElementsAre;

Activity work(std::string_view name, std::uint32_t call, std::uint64_t start, std::uint64_t end,
              std::uint32_t stream = 7) {
  return {.name = name, .call = call, .stream = stream, .start_ns = start, .end_ns = end};
}

LaunchTimes attribute(std::vector<Activity> trace) { return gpu::attribute(std::move(trace), 1); }

TEST(Attribute, CountsOnlyWhatLiesBetweenAnOpeningAndTheNextMarker) {
  const LaunchTimes times = attribute({
      work("warm-up", 1, 1, 50),
      work(opening_kernel, 2, 100, 200),
      work("memset", 3, 210, 220),
      work("_Z4copyPf", 4, 230, 300),
      work(closing_kernel, 5, 310, 320),
      work("reset", 6, 330, 400),
      work(opening_kernel, 7, 410, 500),
      work("_Z4copyPf", 8, 510, 600),
      work(closing_kernel, 9, 610, 620),
  });
  EXPECT_THAT(times.busy_ns, ElementsAre(80, 90));
  EXPECT_THAT(times.span_ns, ElementsAre(90, 90));
  ASSERT_EQ(times.kernels.size(), 2);
  EXPECT_EQ(times.kernels[0].calls, 0.5);
  EXPECT_EQ(times.kernels[1].name, "copy(float*)");
  EXPECT_DOUBLE_EQ(times.kernels[1].time, 80e-9);
  EXPECT_FALSE(times.used_other_streams || times.ran_nothing || times.incomplete);
}

TEST(Attribute, WorkOnAnotherStreamBelongsToItsLaunchWheneverItRan) {
  const LaunchTimes times =
      attribute({work("early", 3, 5, 105, 9), work(closing_kernel, 4, 210, 220), work(opening_kernel, 2, 100, 200)});
  EXPECT_THAT(times.busy_ns, ElementsAre(100));
  EXPECT_TRUE(times.used_other_streams);
  EXPECT_FALSE(
      attribute({work(opening_kernel, 1, 1, 2), work("on the default stream", 2, 3, 4, 1)}).used_other_streams);
}

TEST(Attribute, NoticesAnEmptyLaunchAndMissingTimestamps) {
  EXPECT_TRUE(attribute({work(opening_kernel, 1, 1, 2), work(closing_kernel, 2, 3, 4)}).ran_nothing);
  EXPECT_TRUE(attribute({work(opening_kernel, 1, 1, 2), work("k", 2, 0, 0)}).incomplete);
}

TEST(Attribute, BusyTimeIsTheUnionOfAnyIntervals) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& intervals) {
    std::vector<Activity> trace{work(opening_kernel, 0, 1, 2)};
    std::set<unsigned> covered;
    for (const auto& [offset, length] : intervals) {
      const unsigned start = 10U + 8U * offset;
      trace.push_back(work("k", 1, start, start + length));
      for (unsigned ns = start; ns < start + length; ++ns) covered.insert(ns);
    }
    RC_ASSERT(attribute(trace).busy_ns.at(0) == static_cast<float>(covered.size()));
  }));
}

}  // namespace
}  // namespace wg::gpu

#include "driver/selection.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/error.hpp"

namespace wg::driver {
namespace {

using protocol::AxisKind;
using testing::ElementsAre;

std::vector<std::string> values(std::string_view text, AxisKind kind = AxisKind::integer) {
  return values_for(parse_axis_override(text), kind);
}

TEST(AxisOverride, ReadsNvbenchsGrammar) {
  EXPECT_THAT(values("n=4"), ElementsAre("4"));
  EXPECT_THAT(values(" n = [ 4, -8,2^10 ] "), ElementsAre("4", "-8", "1024"));
  EXPECT_THAT(values("n=[1:3]"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(values("n=[9:2:-3]"), ElementsAre("9", "6", "3"));
  EXPECT_THAT(values("n[pow2]=[16:20:2]"), ElementsAre("65536", "262144", "1048576"));
  EXPECT_THAT(values("p=[0:0.3:0.1]", AxisKind::floating), ElementsAre("0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(values("p=1.0", AxisKind::floating), ElementsAre("1"));
  EXPECT_THAT(values("s=[a b,c]", AxisKind::string), ElementsAre("a b", "c"));
}

TEST(AxisOverride, RefusesWhatItCannotMean) {
  for (const char* text : {"n", "n=", "=4", "n=[]", "n=[1,2", "n=[1,]", "n=1.5", "n=[3:1]", "n=[1:3:0]", "n=[1:2:3:4]",
                           "n[pow2]=63", "n[pow2]=-1", "n=[0:9223372036854775807]", "n=2^2^2^2^2^2"}) {
    EXPECT_THROW(values(text), InputError) << text;
  }
  EXPECT_THROW(values("p[pow2]=1", AxisKind::floating), InputError);
}

TEST(AxisOverride, ARangeHoldsExactlyItsSteps) {
  EXPECT_TRUE(rc::check([](std::int32_t first) {
    const std::int64_t step = *rc::gen::inRange(1, 1000), count = *rc::gen::inRange(1, 50);
    const std::int64_t last = first + step * (count - 1), beyond = last + *rc::gen::inRange<std::int64_t>(0, step);
    const auto found =
        values("n=[" + std::to_string(first) + ":" + std::to_string(beyond) + ":" + std::to_string(step) + "]");
    RC_ASSERT(std::ssize(found) == count);
    RC_ASSERT(found.back() == std::to_string(last));
  }));
}

TEST(Selection, AnOverrideOfTypesLeavesOutBenchmarksThatLackThem) {
  const Catalog catalog{{.name = "a", .axes = {{"T", AxisKind::type, {"I8", "F32"}}, {"n", AxisKind::integer, {"1"}}}},
                        {.name = "b", .axes = {{"T", AxisKind::type, {"F32"}}}},
                        {.name = "c"}};
  const Selection selection{.overrides = {parse_axis_override("T=I8"), parse_axis_override("n=[5,6,5]")}};
  std::vector<std::string> ids;
  std::ranges::transform(select_points({catalog}, selection).at(0), std::back_inserter(ids), id);
  EXPECT_THAT(ids, ElementsAre("a[T=I8,n=5]", "a[T=I8,n=6]", "c"));
}

TEST(Selection, TooManyCasesAreRefusedBeforeTheyAreListed) {
  const Catalog catalog{{.name = "a", .axes = {{"m", AxisKind::integer, {"1"}}, {"n", AxisKind::integer, {"1"}}}}};
  const Selection selection{.overrides = {parse_axis_override("m=[1:9999]"), parse_axis_override("n=[1:9999]")}};
  EXPECT_THROW(select_points({catalog}, selection), InputError);
}

}  // namespace
}  // namespace wg::driver

#include <gmock/gmock.h>

#include "stats/nested.hpp"
#include "stats/significance.hpp"
#include "stats/student.hpp"

namespace wg::stats {
namespace {

using testing::ElementsAre;

TEST(Student, MatchesThePrintedTables) {
  EXPECT_NEAR(t_quantile(0.975, 4), 2.776, 1e-3);
  EXPECT_NEAR(t_upper_tail(3.169, 10), 0.005, 1e-5);
  EXPECT_NEAR(half_width({.value = 4}), 2 * 1.960, 1e-3);
}

TEST(Interval, TheInterpolatedQuantileIsWithinATenthOfAPercent) {
  for (int tenths = 10; tenths < 2000; tenths += 7) {
    const double freedom = tenths / 10.0;
    EXPECT_NEAR(half_width({.value = 1, .freedom = freedom}) / t_quantile(0.975, freedom), 1, 1e-3) << freedom;
  }
}

TEST(Variance, ASumHasSatterthwaitesFreedom) {
  EXPECT_DOUBLE_EQ((Variance{1, 5} + Variance{1, 5}).freedom, 10);
  EXPECT_DOUBLE_EQ((Variance{1, 5} + Variance{1}).freedom, 20);
}

TEST(Holm, EachFindingLowersTheBarForTheNext) {
  // One-sided tails: 2.5 gives 0.0062, 2.2 gives 0.0139.
  const auto found = [](double first) {
    return significant(std::array<Estimate, 2>{{{first, {1}}, {2.2, {1}}}}, {0.02, 0.02});
  };
  EXPECT_THAT(found(2.5), ElementsAre(true, true));
  EXPECT_THAT(found(2.2), ElementsAre(false, false));
}

TEST(Holm, EachDirectionHasItsOwnRisk) {
  const std::array<Estimate, 2> suite{{{3, {1}}, {-3, {1}}}};
  EXPECT_THAT(significant(suite, {.above = 0.01, .below = 0.001}), ElementsAre(true, false));
}

TEST(Nested, EachProcessWeighsTheSameWhateverItsRounds) {
  const std::array<Observation, 4> rounds{{{0, 1}, {0, 2}, {0, 3}, {1, 6}}};
  const Spread spread = spread_of(rounds);
  EXPECT_DOUBLE_EQ(nested_mean(rounds), 4);
  EXPECT_DOUBLE_EQ(spread.between, 8);
  EXPECT_DOUBLE_EQ(spread.within.value, (1.0 / 3 + 1) / 2);
}

TEST(Nested, AQuietSuiteDoesNotHideOneCaseWhoseProcessesDisagree) {
  std::vector<Spread> suite(100, {.processes = 3, .between = 1, .assumed_offset = 1});
  suite[0].between = 300;
  const auto variances = variances_of_means(suite);
  EXPECT_DOUBLE_EQ(variances[0].value, 100);
  EXPECT_NEAR(variances[0].freedom, 2, 0.05);
  EXPECT_NEAR(variances[1].value, 1.0 / 3, 0.02);
  EXPECT_GT(variances[1].freedom, 6);
}

}  // namespace
}  // namespace wg::stats

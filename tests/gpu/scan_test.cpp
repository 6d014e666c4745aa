#include <gtest/gtest.h>

#include <algorithm>
#include <limits>

#include "gpu/health.hpp"
#include "gpu/peaks.hpp"
#include "gpu/platform.hpp"

namespace wg::gpu {
namespace {

template <class T>
std::vector<T> drawn(Distribution distribution, std::uint64_t seed = 1) {
  std::vector<T> values(20'000);
  open_host()->run({.kind = Scan::Kind::fill,
                    .element = element_of<T>(),
                    .count = values.size(),
                    .data = values.data(),
                    .distribution = distribution,
                    .seed = seed});
  return values;
}

template <class T>
bool same(T actual, T expected, Tolerance tolerance) {
  return open_host()
             ->run({.kind = Scan::Kind::compare,
                    .element = element_of<T>(),
                    .count = 1,
                    .data = &actual,
                    .other = &expected,
                    .tolerance = tolerance,
                    .poison = 0xFF})
             .count == 0;
}

TEST(Scan, EveryFiniteHalfSurvivesDecodingAndEncoding) {
  for (const Element element : {Element::f16, Element::bf16}) {
    for (std::uint64_t bits = 0; bits < 0x10000; ++bits) {
      const double value = decode(element, bits);
      ASSERT_TRUE(!std::isfinite(value) || encode(element, value) == bits) << bits;
    }
  }
  EXPECT_EQ(decode(Element::f16, 0xC100), -2.5);
  EXPECT_EQ(decode(Element::f16, 0x0001), 0x1p-24);
  EXPECT_TRUE(std::isnan(decode(Element::f16, 0x7F7F)));
}

TEST(Scan, UniformValuesFillTheirRangeAndStayBelowItsEnd) {
  const auto [low, high] = std::ranges::minmax(drawn<std::int8_t>(uniform(-3, 4)));
  EXPECT_EQ(low, -3);
  EXPECT_EQ(high, 3);
  EXPECT_LT(decode(Element::f32, draw(Element::f32, uniform(0, 1), ~0ULL)), 1);
  EXPECT_NE(drawn<float>({}, 1), drawn<float>({}, 2));
}

TEST(Scan, NormalValuesHaveTheirMeanAndSpread) {
  const auto series = results::Series::of(drawn<float>(normal(100, 5)));
  EXPECT_NEAR(series.mean * 1e9, 100, 0.15);
  EXPECT_NEAR(*series.sd * 1e9, 5, 0.1);
}

TEST(Scan, LargeIntegersAreComparedExactlyAndNanNeverPassesForANumber) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN(), infinity = std::numeric_limits<float>::infinity();
  EXPECT_FALSE(same<std::int64_t>(1LL << 60, (1LL << 60) + 1, {}));
  EXPECT_TRUE(same<float>(1.00005F, 1, {.relative = 1e-4}));
  EXPECT_FALSE(same<float>(1.0002F, 1, {.relative = 1e-4}));
  EXPECT_FALSE(same<float>(nan, 1, {.relative = 1e-4}));
  EXPECT_FALSE(same<float>(1, infinity, {.relative = 1e-4}));
  EXPECT_TRUE(same<float>(-nan, nan, {}));
}

TEST(Health, AnH100sPeaksFollowFromItsOwnFiguresAndASlowCopyIsFlagged) {
  const results::Device h100{.peaks = peaks_of({90, 132, 1.98e9, 2.619e9, 5120})};
  EXPECT_NEAR(h100.peaks.at(0).per_second, 3.352e12, 1e9);
  const auto bandwidth = [&](double seconds) {
    const auto findings = judge_copy({{.busy = {.mean = seconds}}}, 1e9, h100);
    return *std::ranges::find(findings, "bandwidth", &Finding::subject);
  };
  EXPECT_EQ(bandwidth(660e-6).text, "a copy moves 3.03 TB/s, 90% of the peak");
  EXPECT_EQ(bandwidth(2e-3).health, Health::warning);
}

}  // namespace
}  // namespace wg::gpu

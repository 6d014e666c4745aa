#include "support/text.hpp"

#include <gtest/gtest.h>

#include "support/units.hpp"

namespace wg {
namespace {

TEST(Text, ControlCharactersAndBadBytesCannotReachATerminal) {
  EXPECT_EQ(text::printable("a\x1b[2J\nµ\xff\xc2\x9b"), "a\\u001b[2J\\u000aµ\xEF\xBF\xBD\\u009b");
}

TEST(Text, OnlyAWholeNumberIsANumber) {
  EXPECT_EQ(text::to_number("+1.5e3"), 1500);
  EXPECT_FALSE(text::to_number("1.5 ms"));
  EXPECT_FALSE(text::to_number(""));
  EXPECT_FALSE(text::to_integer("99999999999999999999"));
}

TEST(Units, RoundingCarriesIntoTheNextPrefix) {
  EXPECT_EQ(units::duration(999.97e-6), "1.000 ms");
  EXPECT_EQ(units::duration(1.5364e-6), "1.536 µs");
  EXPECT_EQ(units::duration(2500), "2500 s");
  EXPECT_EQ(units::with_prefix(3.051e12, "B/s"), "3.05 TB/s");
}

TEST(Units, OnlyLargePowersOfTwoAreShortened) {
  EXPECT_EQ(units::axis_value("268435456"), "2^28");
  EXPECT_EQ(units::axis_value("2048"), "2048");
  EXPECT_EQ(units::axis_value("100000"), "100000");
}

}  // namespace
}  // namespace wg

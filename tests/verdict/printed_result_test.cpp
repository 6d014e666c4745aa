#include "verdict/printed_result.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"

namespace wg::verdict {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view output = R"(=== Scan ===
  scan_warp PASS
--- small 32x32 ---
  scan_warp_wide (2 items)  0.200 ms  900.5 GFLOPS
  scan_warp (1 item):       0.100 ms →  800 GFLOPS  (1.2x)
--- large 64x64 ---
  scan_warp (1 item)        1.5ms  700 eff GFLOPS  1,400.25 dense GFLOPS
  scan_block                2e-1 ms  12 TOPS
  scan_peak                 --  5000 GFLOPS
)";

double throughput(const LineChoice& choice, std::string_view text = output) {
  return find_result(text, choice).throughput;
}

TEST(PrintedResult, AWholeWordWinsOverALongerName) { EXPECT_EQ(throughput({.match = "scan_warp"}), 800); }

TEST(PrintedResult, APartOfAWordFitsIfNoWholeWordDoes) { EXPECT_EQ(throughput({.match = "_bl"}), 12); }

TEST(PrintedResult, ASectionAndALabelChooseTheNumber) {
  const PrintedResult result =
      find_result(output, {.section = "64x64", .match = "scan_warp (1", .value_label = "dense GFLOPS"});
  EXPECT_EQ(result.ms, 1.5);
  EXPECT_EQ(result.throughput, 1400.25);
}

TEST(PrintedResult, ATieListsTheLines) {
  EXPECT_THAT([] { throughput({.match = "item"}, "item 1 ms 2 GFLOPS\nitem 3 ms 4 GFLOPS"); },
              ThrowsMessage<InputError>(HasSubstr("item 1 ms 2 GFLOPS\n  item 3 ms 4 GFLOPS")));
}

TEST(PrintedResult, NoOtherLineStandsInForAMissingOne) {
  EXPECT_THROW(throughput({.match = "scan_peak"}), NoResult);
  EXPECT_THROW(throughput({.section = "32x32", .match = "scan_block"}), NoResult);
  EXPECT_THROW(throughput({}, "a 1 ms 1,234 GFLOPS"), NoResult);
  EXPECT_THROW(throughput({}, "a 0.000 ms inf GFLOPS"), NoResult);
}

TEST(PrintedResult, ColoursAndCarriageReturnsHideNothing) {
  EXPECT_EQ(throughput({}, "50%\r\x1b[1ma\x1b[0m 1 ms \x1b[32m2\x1b[0m GFLOPS\r\n"), 2);
  EXPECT_THROW(throughput({}, "a 1 ms 2 GFLOPS\n\x1b[31mFAIL\x1b[0m"), NoResult);
}

}  // namespace
}  // namespace wg::verdict

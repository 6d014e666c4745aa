#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <warpgauge/kernels/histogram.hpp>

#include "histogram/validate.hpp"

namespace wg::kernels::histograms {
namespace {

// Bad arguments are refused before the GPU is touched, so host pointers will do.
class HistogramArguments : public testing::Test {
 protected:
  void expect_refused(const char* cause) {
    EXPECT_THAT([&] { histogram(request, {}); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
    request = valid();
  }

  HistogramRequest valid() {
    return detail::describe(memory, {.width = 10}, std::array{EvenBins<std::int32_t>{4, 0, 8}}, std::array{+memory});
  }

  std::int32_t memory[10]{};
  HistogramRequest request = valid();
  ChannelRequest& channel = request.channels[0];
};

TEST_F(HistogramArguments, AnEmptyInputNeedsNoSamples) {
  request.shape.width = 0;
  request.samples = nullptr;
  EXPECT_NO_THROW(validate(request));
}

TEST_F(HistogramArguments, BadPointersAreNamed) {
  request.samples = nullptr;
  expect_refused("the pointer to the samples is null");
  channel.counts = reinterpret_cast<char*>(memory) + 2;
  expect_refused("the counts are not aligned to their size of 4 bytes");
  request.spacing = Spacing::range;
  request.level_type = request.sample_type;
  expect_refused("the pointer to the levels is null");
}

TEST_F(HistogramArguments, BadShapesAreNamed) {
  request.shape.width = -1;
  expect_refused("the size -1 x 1 is negative");
  request.shape = {.width = INT64_MAX, .height = INT64_MAX};
  expect_refused("beyond any GPU's memory");
  request.shape.channels = 5;
  expect_refused("1 to 4 channels, not 5");
  request.active_channels = 2;
  expect_refused("cannot count 2 channels of a pixel that has 1");
  request.shape = {.width = 10, .height = 2, .row_bytes = 10};
  expect_refused("rows of 40 bytes cannot start 10 bytes apart");
  request.shape = {.width = 10, .height = 2, .row_bytes = 42};
  expect_refused("would misalign the samples");
}

TEST_F(HistogramArguments, BadBinsAreNamed) {
  channel.bins = 0;
  expect_refused("at least one bin, not 0");
  channel.bins = INT32_MAX;
  expect_refused("more than the limit of 2^30");
  channel.even.integer_upper = 0;
  expect_refused("the lower level is not below the upper level");
  channel.even.integer_upper = std::int64_t{1} << 32;
  expect_refused("one past its highest");
  request.sample_type = number_type<float>;
  channel.even.float_upper = NAN;
  expect_refused("the lower level 0 is not below the upper level nan");
  request.sample_type = number_type<float>;
  channel.even = {.float_lower = -FLT_MAX, .float_upper = FLT_MAX};
  expect_refused("cannot hold the width of 4 bins");
}

TEST_F(HistogramArguments, BadTypesAreNamed) {
  request.sample_type = {NumberType::Kind::floating, 2};
  expect_refused("floats of 32 or 64");
  request.counter_type = number_type<float>;
  expect_refused("counters must be integers");
  request.spacing = Spacing::range;
  request.level_type = number_type<double>;
  expect_refused("levels must have the samples' type");
}

TEST_F(HistogramArguments, CountersThatCouldOverflowAreRefused) {
  request.shape.width = std::int64_t{1} << 31;
  expect_refused("use 64-bit counters");
  request.shape.width = UINT32_MAX;
  request.counter_type = number_type<std::uint32_t>;
  EXPECT_NO_THROW(validate(request));
}

TEST_F(HistogramArguments, ASmallWorkspaceIsRefusedWithTheSizeNeeded) {
  EXPECT_THAT([&] { validate(request, {.workspace_bytes = 100}, {memory, 40}); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("has 40 bytes and needs 100")));
}

}  // namespace
}  // namespace wg::kernels::histograms

// The grid's reading order, replayed on the CPU.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "histogram/geometry.hpp"
#include "histogram/walk.hpp"
#include "random_bins.hpp"

namespace wg::kernels::histograms {
namespace {

constexpr std::uintptr_t base_address = 4096;

// What the readers made of each byte from base_address on: 0 if unread, else 1 + the channel that they took it for.
class Coverage {
 public:
  explicit Coverage(std::size_t bytes) : channels_(bytes) {}

  void read(std::uintptr_t address, std::uint32_t channel) {
    ASSERT_EQ(channels_.at(address - base_address), 0) << "read twice";
    channels_[address - base_address] = static_cast<std::uint8_t>(1 + channel);
  }

  bool operator==(const Coverage&) const = default;

 private:
  std::vector<std::uint8_t> channels_;
};

void replay(const Walk& walk, const Plan& plan, std::uint32_t sample_bytes, Coverage& coverage) {
  for (std::uint32_t thread = 0; thread < plan.blocks * walk.workers; ++thread) {
    const std::uint32_t channel = thread % walk.threads_per_unit;
    Cursor cursor(walk, thread / walk.threads_per_unit, channel * sample_bytes);
    for (; cursor.steps_left() > 0; cursor.advance(walk)) {
      if (plan.reading == Reading::scalars) {
        coverage.read(cursor.scalar(walk), channel);
        continue;
      }
      ASSERT_EQ(cursor.vector() % vector_bytes, 0);
      for (std::uint32_t byte = 0; byte < vector_bytes; byte += sample_bytes) {
        coverage.read(cursor.vector() + byte, (cursor.byte_phase(walk) + byte) % walk.channels);
      }
    }
  }
  for (std::uint64_t i = 0; i < walk.edges; ++i) {
    const Edge edge = locate_edge(walk, i, sample_bytes);
    coverage.read(edge.row + edge.offset, static_cast<std::uint32_t>(edge.offset % walk.channels));
  }
}

TEST(Walk, ReadsEverySampleOnceAsItsOwnChannelAndNothingElse) {
  Random random(5);
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial) {
    const auto bytes = static_cast<std::uint8_t>(1 << trial % 4);
    const Plan plan{.reading = bytes == 1 || random() % 2 == 0 ? Reading::vectors : Reading::scalars,
                    .blocks = static_cast<std::uint32_t>(between(random, 1, 3))};
    const bool vectors = plan.reading == Reading::vectors;
    const auto channels = static_cast<int>(vectors && bytes > 1 ? 1 : between(random, 1, 4));
    const std::int64_t width = between(random, 0, 1 << between(random, 0, 14));
    const std::int64_t height = between(random, 0, 16384 / (width + 8) + 1);
    const std::int64_t row_bytes = (width * channels + between(random, 0, 2) * between(random, 0, 16)) * bytes;
    const std::uintptr_t start = base_address + random() % 16 * bytes;
    const HistogramRequest request{.samples = std::bit_cast<const void*>(start),
                                   .shape = {width, height, channels, row_bytes},
                                   .sample_type = {.bytes = bytes},
                                   .active_channels = static_cast<int>(between(random, 1, channels))};

    Coverage expected(start - base_address + height * row_bytes);
    Coverage actual = expected;
    for (std::int64_t row = 0; row < height; ++row) {
      for (std::int64_t i = 0; i < width * channels; ++i) {
        const auto channel = static_cast<int>(i % channels);
        if (vectors || channel < request.active_channels) expected.read(start + row * row_bytes + i * bytes, channel);
      }
    }
    replay(make_walk(request, plan), plan, bytes, actual);
    ASSERT_TRUE(actual == expected) << "trial " << trial;
  }
}

TEST(Ownership, GivesEachSlotItsOwnCounter) {
  Random random(6);
  for (std::uint32_t owners = min_owners; owners <= max_owners; ++owners) {
    const Ownership ownership(owners);
    for (int i = 0; i < 200; ++i) {
      const auto slot = static_cast<Slot>(between(random, 0, 1 << 24));
      const Ownership::Place place = ownership.place(slot);
      ASSERT_LT(place.owner, owners);
      ASSERT_LT(place.index, ownership.counters_per_owner(slot + 1));
      ASSERT_EQ(ownership.slot(place), slot);
    }
  }
}

}  // namespace
}  // namespace wg::kernels::histograms

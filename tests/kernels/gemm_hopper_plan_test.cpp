#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <random>
#include <set>
#include <tuple>

#include "device.hpp"
#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/shifting.hpp"

namespace wg::kernels::gemms::hopper {
namespace {

constexpr Residency h100 = {0, 132, 66, 39, 30, 22, 17, 15, 15};
constexpr std::size_t plenty = std::size_t{1} << 30;

class RandomWork {
 public:
  Work next(std::uint32_t longest = 16'384) {
    return {.rows = side(longest),
            .columns = side(longest),
            .steps = side(longest / 8),
            .b_panel = random_() % 4 == 0 ? 64U : 8U,
            .output_bytes = random_() % 2 == 0 ? 2U : 4U,
            .boxed_output = random_() % 4 != 0,
            .line_alignment = random_() % 4 == 0 ? 16U : 128U};
  }

  std::uint32_t side(std::uint32_t longest) {
    return static_cast<std::uint32_t>(std::pow(longest, std::ldexp(static_cast<double>(random_()), -32)));
  }

 private:
  std::mt19937 random_{3};
};

void expect_runnable(const Work& work, const Plan& plan, const Residency& residency) {
  const auto& [rows, columns, depth] = plan.cluster;
  ASSERT_GT(plan.stages, 0U);
  ASSERT_LE(plan.stages, most_stages);
  ASSERT_LE(plan.shared_bytes(), hopper_shared_bytes);
  ASSERT_EQ(plan.stage_bytes % 1024, 0U);
  ASSERT_LT(plan.lead, plan.stages) << "the consumers would wait for each other";
  ASSERT_LE(plan.schedule.workers(), residency.at(plan.cluster.size()));
  ASSERT_GE(std::uint64_t{plan.order.rows()} * rows * plan.tile.height(), work.rows);
  ASSERT_GE(std::uint64_t{plan.order.columns()} * columns * plan.tile.width, work.columns);
  ASSERT_EQ(plan.tile.width % (8 * rows), 0U) << "a multicast slice is whole swizzle patterns";
  ASSERT_TRUE(depth == 1 || (plan.one_wave && plan.cluster.tiles() == 1));
  ASSERT_TRUE((depth - 1) * plan.schedule.steps() < work.steps && work.steps <= depth * plan.schedule.steps());
  ASSERT_TRUE(!plan.defers || (work.boxed_output && plan.schedule.split_tiles() == 0 && depth == 1));
  for (std::uint32_t worker = 0; worker < plan.schedule.workers(); ++worker) ASSERT_TRUE(plan.schedule.first(worker));
}

TEST(HopperGemmPlan, LaysOutEveryCandidateWithinTheKernelsLimits) {
  RandomWork works;
  for (int i = 0; i < 150; ++i) {
    const Work work = works.next();
    for (const Tiling& tiling : candidates(work, dense_loop_model(Element::f16), h100)) {
      const Plan plan = lay_out(work, tiling, h100);
      if (plan.stages == 0) continue;
      ASSERT_NO_FATAL_FAILURE(expect_runnable(work, plan, h100));
    }
  }
}

TEST(HopperGemmPlan, ExistsWithoutWorkspaceAndOnASliceOfAGpu) {
  constexpr Residency slice = {0, 16, 8, 5, 4, 3, 2, 0, 0};
  RandomWork works;
  for (int i = 0; i < 300; ++i) {
    const Work work = works.next(i % 2 == 0 ? 16'384 : 500'000);
    const Residency& residency = i % 3 == 0 ? slice : h100;
    const Plan plan = choose_plan(work, dense_loop_model(Element::i8), residency, 0);
    ASSERT_NO_FATAL_FAILURE(expect_runnable(work, plan, residency));
    ASSERT_EQ(plan.workspace_bytes(), 0U);
  }
}

TEST(HopperGemmPlan, PicksEachKernelAndEachWayOfSharingForSomeShape) {
  for (const Element type : {Element::f16, Element::i8}) {
    RandomWork works;
    std::set<std::pair<std::uint32_t, bool>> kernels;
    std::set<std::tuple<std::uint32_t, std::uint32_t, bool>> clusters;
    bool stream_k = false;
    for (int i = 0; i < 3000; ++i) {
      const Plan plan = choose_plan(works.next(), dense_loop_model(type), h100, plenty);
      kernels.emplace(plan.tile.width, plan.defers);
      clusters.emplace(plan.cluster.rows, plan.cluster.columns, plan.cluster.depth > 1);
      stream_k = stream_k || plan.schedule.split_tiles() > 0;
    }
    EXPECT_EQ(kernels.size(), dense_widths.size() + deferring_widths.size());
    EXPECT_EQ(clusters.size(), 7U);
    EXPECT_TRUE(stream_k);
  }
}

Problem contiguous_along_k(std::uint32_t m, std::uint32_t n, std::uint32_t k, Element type = Element::f16) {
  return {{.stride = k, .extent = m, .k = k, .type = type},
          {.stride = k, .extent = n, .k = k, .type = type},
          {.stride = n, .rows = m, .columns = n, .type = type == Element::i8 ? Element::i32 : type}};
}

TEST(HopperGemmPlan, ShiftsUnalignedOperandsThatAreSmallOrReadOnce) {
  EXPECT_TRUE(choose_shifting(contiguous_along_k(200, 300, 101), h100));
  EXPECT_TRUE(choose_shifting(contiguous_along_k(16, 4096, 4095), h100));
  EXPECT_FALSE(choose_shifting(contiguous_along_k(200, 300, 104), h100));
  EXPECT_FALSE(choose_shifting(contiguous_along_k(1000, 1000, 4095), h100));
}

TEST(HopperGemmPlan, RepacksWhatTheShiftingKernelCannotAddress) {
  Problem across = contiguous_along_k(201, 300, 101);
  across.a = {.stride = 201, .extent = 201, .k = 101, .k_major = false};
  EXPECT_FALSE(choose_shifting(across, h100));
  Problem spread = contiguous_along_k(200, 300, 101);
  spread.b.stride = (1 << 24) + 1;
  EXPECT_FALSE(choose_shifting(spread, h100));
}

TEST(HopperGemmPlan, PicksEachShiftingTileForSomeShape) {
  for (const Element type : {Element::f16, Element::i8}) {
    RandomWork works;
    std::set<std::pair<std::uint32_t, std::uint32_t>> tiles;
    for (int i = 0; i < 2000; ++i) {
      const Problem problem = contiguous_along_k(works.side(8192), works.side(8192), works.side(8192) | 1, type);
      const auto plan = choose_shifting(problem, h100);
      if (!plan) continue;
      ASSERT_TRUE(plan->one_wave);
      ASSERT_NO_FATAL_FAILURE(expect_runnable(shifting_work(problem), *plan, h100));
      tiles.emplace(plan->tile.consumers, plan->tile.width);
    }
    EXPECT_EQ(tiles.size(), shifting_loop_model().tiles.size());
  }
}

TEST(HopperGemmPlan, MulticastsLongLinesThatStartInsideSectors) {
  const auto cluster = [](std::uint32_t k) {
    const Work work = dense_work(contiguous_along_k(520, 2800, k));
    return choose_plan(work, dense_loop_model(Element::f16), h100, plenty).cluster;
  };
  EXPECT_EQ(cluster(3008).tiles(), 1U);
  EXPECT_GT(cluster(3000).tiles(), 1U);
}

TEST(HopperGemmPlan, SpreadsOneDeepTileOverMostOfTheGpu) {
  const Plan plan =
      choose_plan({.rows = 64, .columns = 64, .steps = 20'000}, dense_loop_model(Element::f16), h100, plenty);
  EXPECT_GT(plan.schedule.workers() * plan.cluster.size(), 64U);
}

}  // namespace
}  // namespace wg::kernels::gemms::hopper

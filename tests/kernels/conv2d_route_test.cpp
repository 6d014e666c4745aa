// The planner, for an H100 and for a GPU of the portable path.
#include <gtest/gtest.h>

#include <set>

#include "conv2d/pointwise.hpp"
#include "conv2d_shapes.hpp"

namespace wg::kernels::convolutions {
namespace {

constexpr Gpu h100{{132, hopper_shared_bytes, true}, {0, 132, 66, 39, 30, 22, 17, 15, 15}};
constexpr Gpu ampere{{48, portable_shared_bytes}};

const Plan& hopper_plan_of(const std::optional<Route>& route) { return std::get<Plan>(route.value().plan); }

// Large enough to fill a GPU, at times.
Conv2dShape next_layer(RandomConvolutions& random) {
  Conv2dShape shape = random.next();
  shape.batch *= random.pick({1, 1, 4, 30});
  shape.in_channels *= random.pick({1, 1, 8});
  shape.out_channels *= random.pick({1, 4});
  return shape;
}

TEST(Conv2dRoutes, OnHopperFitInSharedMemoryWithRingsThatCannotStall) {
  RandomConvolutions random(5);
  for (int i = 0; i < 60; ++i) {
    const Conv2dShape shape = next_layer(random);
    for (const Tiling& tiling : candidates(shape, h100.residency)) {
      const std::optional<Plan> plan = lay_out(shape, tiling, h100.residency);
      if (!plan) continue;
      const auto& [product, strips, ring, group_pitch] = *plan;
      const bool fits = plan->shared_bytes() <= hopper_shared_bytes && ring.offset >= product.shared_bytes() &&
                        ring.offset % 1024 == 0 && ring.stage_bytes % 1024 == 0 && ring.copy_lines <= 1024 &&
                        ring.copies * ring.copy_lines == strips.lines(product.tile.height()) &&
                        ring.copies * ring.copy_lines * line_bytes <= ring.stage_bytes;
      const bool flows = product.stages >= 3 && product.stages <= most_filter_stages && ring.stages >= 2 &&
                         ring.stages <= most_strip_stages && product.lead < product.stages &&
                         product.lead <= (ring.stages - 1) * strips.steps_each.value();
      ASSERT_TRUE(fits && flows) << shape << ", width " << product.tile.width;
    }
  }
}

TEST(Conv2dRoutes, GiveWayToADenseProductOnlyForPlainPointwiseLayersOnHopper) {
  const auto kernel_for = [](const Conv2dShape& shape, const Gpu& gpu = h100, const void* bias = nullptr) {
    const Problem problem{.shape = shape,
                          .pixel_length = shape.in_channels,
                          .tap_length = shape.in_channels,
                          .output = {.stride = shape.out_channels,
                                     .rows = static_cast<std::uint32_t>(shape.output_pixels()),
                                     .columns = static_cast<std::uint32_t>(shape.out_channels),
                                     .bias = bias}};
    const auto product = choose_product(problem, choose_route({shape}, gpu).value(), gpu);
    return std::string(!product ? "own" : product->shifts ? "shifting" : "dense");
  };
  const Conv2dShape plain{2, {9}, {7}, 520, 75};
  EXPECT_EQ(kernel_for(plain), "dense");
  EXPECT_EQ(kernel_for({2, {9}, {7}, 523, 75}), "shifting");
  EXPECT_EQ(kernel_for(plain, ampere), "own");
  EXPECT_EQ(kernel_for(plain, h100, &plain), "own");
  EXPECT_EQ(kernel_for({2, {9, 1, 2}, {7}, 520, 75}), "own");
  EXPECT_EQ(kernel_for({2, {9}, {7, 1, 1, 1}, 520, 75}), "own");
}

TEST(Conv2dRoutes, UseEveryKernelTileAndLayoutForSomeLayer) {
  std::set<std::uint32_t> widths, warp_shapes, pitches;
  std::set<std::size_t> tiles;
  RandomConvolutions random(6);
  for (int i = 0; i < 400; ++i) {
    const Conv2dShape shape = next_layer(random);
    for (const Gpu& gpu : {h100, ampere}) {
      const Route route = choose_route({shape}, gpu).value();
      if (const auto* const plan = std::get_if<Plan>(&route.plan)) {
        widths.insert(plan->product.tile.width);
        pitches.insert(lesser(plan->group_pitch, group_pixels + 1));
      }
      if (const auto* const plan = std::get_if<thin::Plan>(&route.plan)) warp_shapes.insert(plan->shape);
      if (const auto* const plan = std::get_if<gemms::portable::Plan>(&route.plan)) tiles.insert(plan->tile);
    }
  }
  EXPECT_EQ(widths, std::set(hopper_widths.begin(), hopper_widths.end()));
  EXPECT_EQ(pitches, (std::set{0U, group_pixels, group_pixels + 1}));
  EXPECT_EQ(warp_shapes.size(), thin::shapes.size());
  EXPECT_EQ(tiles.size(), std::size(portable_tiles));
}

TEST(Conv2dRoutes, StayTheSameGivenJustTheWorkspaceThatTheyAskFor) {
  RandomConvolutions random(7);
  for (int i = 0; i < 40; ++i) {
    Request request{next_layer(random), random.pick({0, 1}) == 1};
    const Gpu& gpu = i % 2 == 0 ? h100 : ampere;
    const Route ample = choose_route(request, gpu).value();
    request.workspace_bytes = ample.workspace_bytes(request.shape);
    const Route exact = choose_route(request, gpu).value();
    EXPECT_EQ(exact.plan.index(), ample.plan.index()) << request.shape;
    EXPECT_EQ(exact.workspace_bytes(request.shape), request.workspace_bytes) << request.shape;
  }
}

TEST(Conv2dRoutes, ExistWithoutWorkspaceUnlessManyChannelsAreMisaligned) {
  for (const Gpu& gpu : {h100, ampere}) {
    EXPECT_TRUE(choose_route({.shape = same_3x3(1, 4, 4, 2056, 8), .workspace_bytes = 0}, gpu));
    EXPECT_TRUE(choose_route({same_3x3(1, 4, 4, 7, 8), false, false, 0}, gpu));
    EXPECT_FALSE(choose_route({.shape = same_3x3(1, 4, 4, 2055, 8), .workspace_bytes = 0}, gpu));
    EXPECT_FALSE(choose_route({same_3x3(1, 4, 4, 2056, 8), true, false, 0}, gpu));
  }
}

TEST(Conv2dRoutes, ShareStripsAmongTapsAndSplitKOnSmallImages) {
  const auto large = choose_route({same_3x3(4, 96, 96, 256, 256)}, h100);
  EXPECT_GE(hopper_plan_of(large).strips.steps_each.value(), 3);
  const auto small = choose_route({same_3x3(1, 12, 12, 1024, 512)}, h100);
  EXPECT_GT(hopper_plan_of(small).product.cluster.depth, 1);
}

TEST(Conv2dRoutes, TakeAColourImageWithNoCopy) {
  for (const Gpu& gpu : {h100, ampere}) {
    EXPECT_TRUE(std::holds_alternative<thin::Plan>(choose_route({same_3x3(4, 200, 300, 3, 32)}, gpu).value().plan));
  }
}

TEST(Conv2dRoutes, LeaveToThePortableKernelWhatTheCopyEngineCannotWalk) {
  for (const Conv2dAxis axis : {Conv2dAxis{500, 3, 9}, {500, 3, 1, 128}, {500, 2, 1, 0, 129}}) {
    const Route route = choose_route({{1, {20}, axis, 4096, 256}}, h100).value();
    EXPECT_TRUE(std::holds_alternative<gemms::portable::Plan>(route.plan));
  }
}

}  // namespace
}  // namespace wg::kernels::convolutions

// conv2d against the reference. Suites named Large are too slow for the sanitizers.
#include <gmock/gmock.h>

#include "conv2d_fixture.hpp"
#include "plan_sample.hpp"

namespace wg::kernels::convolutions {
namespace {

using LargeConv2d = Conv2d;

TEST_F(Conv2d, AndItsReferenceGiveALayerWorkedByHand) {
  const auto halves = [&](const std::vector<float>& values) {
    return upload(std::vector<__half>(values.begin(), values.end()));
  };
  const Conv2dShape shape{.height = {.input = 2, .filter = 2},
                          .width = {.input = 3, .filter = 2, .stride = 2, .padding = 1},
                          .in_channels = 1,
                          .out_channels = 2};
  const Conv2dArrays<__half> arrays{.input = halves({1, 2, 3, 4, 5, 6}),
                                    .filters = halves({1, 10, 100, 200, 0, -1, 0, 0}),
                                    .output = allocate<__half>(4),
                                    .bias = halves({0, 0.5}),
                                    .residual = halves({1, 2, 3, 4})};
  const std::size_t bytes = conv2d_workspace_bytes(shape, arrays.input, arrays.filters);
  const auto output = [&] {
    const std::vector<__half> found = download(arrays.output, 4);
    return std::vector<float>(found.begin(), found.end());
  };
  conv2d(shape, arrays, {.workspace = {allocate<std::byte>(bytes), bytes}});
  EXPECT_THAT(output(), testing::ElementsAre(811, 1.5, 1735, 1.5));
  check_cuda(cudaMemset(arrays.output, 0, 8), "clearing");
  reference_conv2d(shape, arrays, nullptr);
  EXPECT_THAT(output(), testing::ElementsAre(811, 1.5, 1735, 1.5));
}

TEST_F(Conv2d, IsRightOnRandomLayers) { expect_right_on_random_layers(1, 16); }
TEST_F(LargeConv2d, IsRightOnManyRandomLayers) { expect_right_on_random_layers(2, 150); }

TEST_F(Conv2d, TakesSizesOfZeroAndOne) {
  for (const Conv2dShape& shape : {same_3x3(0, 4, 4, 8, 8), same_3x3(2, 4, 4, 0, 8), same_3x3(2, 4, 4, 8, 0),
                                   same_3x3(1, 1, 1, 1, 1), Conv2dShape{2, {0, 1, 1, 2}, {3}, 8, 5}}) {
    expect_right(make_layer<__half>({shape, true, Residual::apart}));
  }
}

TEST_F(LargeConv2d, IsRightAtAndPastTheLimitsOfHoppersCopyEngine) {
  for (const Conv2dAxis axis : {Conv2dAxis{50, 3, 8, 1},
                                {50, 3, 9, 1},
                                {9, 3, 1, 127},
                                {9, 3, 1, 128},
                                {140, 2, 1, 0, 128},
                                {140, 2, 1, 0, 129},
                                {9, 2, 2, 127, 255},
                                {90, 70, 1, 3}}) {
    expect_right_on_all_routes({{1, axis, {4, 2}, 8, 8}});
    expect_right_on_all_routes({{2, {3, 2}, axis, 3, 8}});
  }
}

TEST_F(Conv2d, IsRightOnOneByOneFiltersThatAreAPlainProductOrNearlyOne) {
  const Conv2dShape plain{2, {9}, {7}, 520, 75};
  expect_right(make_layer<__half>({plain}));
  expect_right(make_layer<__nv_bfloat16>({plain}));
  for (const Spec& spec :
       {Spec{plain, true}, Spec{plain, false, Residual::in_place}, Spec{plain, false, Residual::none, 1},
        Spec{{2, {9, 1, 2}, {7}, 520, 75}}, Spec{{2, {9}, {7, 1, 1, 1}, 520, 75}}, Spec{{2, {9}, {7}, 523, 75}}}) {
    expect_right(make_layer<__half>(spec));
  }
}

TEST_F(Conv2d, SpreadsANanOnlyToThePixelsThatSeeIt) {
  const __half nan(std::numeric_limits<float>::quiet_NaN());
  for (const std::int64_t channels : {3, 8, 72}) {
    auto layer = make_layer<__half>({same_3x3(2, 9, 9, channels, 8)});
    auto* const input = const_cast<__half*>(layer.arrays.input);
    check_cuda(cudaMemcpy(input + 81 * channels, &nan, 2, cudaMemcpyDefault), "planting");  // the second image's first
    for (const std::size_t pixel : {81, 82, 90, 91}) std::fill_n(&layer.right[8 * pixel], 8, std::bit_cast<Bits>(nan));
    expect_right(layer);
  }
}

TEST_F(Conv2d, IsRightInEveryHopperKernel) {
  if (!current_device(Path::best).hopper) GTEST_SKIP() << "needs Hopper";
  const auto kernels_right_on = [&](const Conv2dShape& shape) {
    PlanSample sample;
    std::vector<Route> chosen;
    for (const Route& route : routes({shape}, {current_device(Path::best), four_multiprocessors})) {
      const auto* const plan = std::get_if<Plan>(&route.plan);
      if (plan != nullptr && sample.admits(plan->product, plan->group_pitch)) chosen.push_back(route);
    }
    expect_right_on_routes<__half>({shape, true, Residual::in_place}, chosen);
    return sample.kernels();
  };
  EXPECT_EQ(kernels_right_on({1, {2}, {10, 2}, 8, 248}), 2 * hopper_widths.size());  // directly, and through registers
  EXPECT_EQ(kernels_right_on({1, {11, 2}, {17, 2}, 69, 16}), 3);  // also in groups, and with k split both ways
}

TEST_F(Conv2d, IsRightInEveryThinKernel) {
  for (const Conv2dShape& shape : {same_3x3(1, 23, 13, 3, 7), same_3x3(1, 5, 7, 4, 40), same_3x3(1, 5, 7, 5, 67)}) {
    std::vector<Route> chosen = routes({shape}, {{1, portable_shared_bytes}});
    std::erase_if(chosen, [](const Route& route) { return !std::holds_alternative<thin::Plan>(route.plan); });
    EXPECT_EQ(chosen.size(), thin::shapes.size());
    expect_right_on_routes<__half>({shape, true, Residual::in_place}, chosen);
    expect_right_on_routes<__nv_bfloat16>({shape}, chosen);
  }
}

TEST_F(Conv2d, IsRightInEveryPortableKernel) {
  const Conv2dShape shape = same_3x3(1, 13, 11, 40, 21);
  std::vector<Route> chosen;
  for (const auto& plan : portable_sample(portable_work(shape), portable_tiles)) chosen.push_back({plan});
  expect_right_on_routes<__half>({shape, true, Residual::in_place}, chosen);
  expect_right_on_routes<__nv_bfloat16>({shape}, chosen);
}

TEST_F(LargeConv2d, IsRightOnEveryRoute) {
  expect_right_on_all_routes({same_3x3(2, 2, 64, 128, 264), true, Residual::in_place});
  expect_right_on_all_routes({{3, {11, 3, 1, 2, 2}, {7, 2, 1, 1}, 137, 250}});
  expect_right_on_all_routes({{3, {8, 3, 1, 1}, {16, 5, 1, 4, 2}, 88, 30}});
  expect_right_on_all_routes({same_3x3(9, 61, 50, 72, 24), true, Residual::apart});  // several waves
  expect_right_on_all_routes({same_3x3(2, 9, 7, 133, 41), true, Residual::in_place});
  expect_right_on_all_routes({same_3x3(2, 17, 24, 3, 72), true, Residual::apart});
  expect_right_on_all_routes({same_3x3(9, 56, 56, 128, 24)});
}

TEST_F(Conv2d, IsRightWhereOnlyThePortableKernelServes) {
  expect_right(make_layer<__half>({{2, {40, 5, 9, 1}, {30, 5, 1, 2}, 1031, 70}, true}));
}

TEST_F(Conv2d, RepeatsBitForBitInAGraphWhereSumsAreInexact) {
  const auto layer = make_layer<__half>({same_3x3(1, 9, 9, 515, 24), true, Residual::apart}, 0.37F);
  for (const Path path : paths) {
    const auto call = [&] { conv2d(layer.shape, layer.arrays, {cudaStreamPerThread, layer.workspace, path}); };
    const std::vector<Bits> first = output_after(layer, call);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal), cudaSuccess);
    call();
    ASSERT_EQ(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&replay, graph), cudaSuccess);
    for (int repeat = 0; repeat < 3; ++repeat) {
      EXPECT_EQ(output_after(layer, [&] { cudaGraphLaunch(replay, cudaStreamPerThread); }), first);
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
  }
}

TEST_F(Conv2d, NeedsWorkspaceOnlyToRepack) {
  auto aligned = make_layer<__half>({same_3x3(1, 5, 5, 1024, 8)});
  aligned.workspace = {};
  expect_right(aligned);
  const auto odd = make_layer<__half>({same_3x3(1, 5, 5, 1027, 8)});
  EXPECT_THAT([&] { conv2d(odd.shape, odd.arrays, {}); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("bytes of workspace")));
}

TEST_F(LargeConv2d, ReachesElementsPast2To31) {
  auto layer = make_layer<__half>({same_3x3(1, 60, 70, 64, 64), true, Residual::in_place});
  const std::size_t image = layer.right.size();
  Conv2dShape shape = layer.shape;
  shape.batch = 8000;
  const std::size_t before = size_of(shape.batch - 1) * image;
  ASSERT_GT(before, std::size_t{1} << 31);
  auto* const input = allocate<__half>(before + image);
  auto* const output = allocate<__half>(before + image);
  check_cuda(cudaMemcpy(input + before, layer.arrays.input, 2 * image, cudaMemcpyDefault), "placing the last image");
  const Conv2dArrays<__half> arrays{input, layer.arrays.filters, output, layer.arrays.bias, output};
  layer.arrays.output = output + before;
  for (const Path path : paths) EXPECT_TRUE(is_right_after(layer, [&] { conv2d(shape, arrays, {.path = path}); }));
}

}  // namespace
}  // namespace wg::kernels::convolutions

// Every tiling of the dense kernels, not only those that the cost model picks for the other tests' shapes.
#include <gtest/gtest.h>

#include <vector>

#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/job.hpp"
#include "gemm/hopper/shifting.hpp"
#include "gemm/portable/dense.hpp"
#include "gemm/repack.hpp"
#include "gemm_case.cuh"
#include "gpu_test.hpp"
#include "plan_sample.hpp"

namespace wg::kernels::gemm_tests {
namespace {

namespace hopper = gemms::hopper;
using gemms::Element;
using gemms::untyped;

// So few multiprocessors give a small product several waves.
constexpr hopper::Residency tiny_gpu = {0, 6, 3, 2, 1, 1, 1, 1, 1};

enum class Kernels : std::uint8_t { hopper, shifting, portable };

// Which plans a test runs.
struct Selection {
  Kernels kernels = Kernels::hopper;
  std::size_t stride = 1;
  std::uint32_t least_width = 0;
  bool sampled = false;  // one for each kernel, and for each way of sharing out the work
};

std::vector<hopper::Plan> selected_plans(const gemms::Problem& problem, Selection selection) {
  constexpr hopper::Residency roomy_gpu = {0, 48, 24, 16, 12, 8, 8, 6, 6};  // for plans of one wave
  const bool shifting = selection.kernels == Kernels::shifting;
  const hopper::Residency& gpu = shifting ? roomy_gpu : tiny_gpu;
  const hopper::Work work = shifting ? hopper::shifting_work(problem) : hopper::dense_work(problem);
  const auto& model = shifting ? hopper::shifting_loop_model() : hopper::dense_loop_model(problem.a.type);
  PlanSample sample;
  std::vector<hopper::Plan> plans;
  for (const hopper::Tiling& tiling : candidates(work, model, gpu)) {
    const hopper::Plan plan = lay_out(work, tiling, gpu);
    if (plan.stages == 0 || plan.tile.width < selection.least_width) continue;
    if (sample.admits(plan) || !selection.sampled) plans.push_back(plan);
  }
  return plans;
}

// Runs plan `number` of the selection, and notes how many there are.
struct EachTiling {
  static inline Selection selection;
  static inline std::size_t number = 0;
  static inline std::size_t count = 0;

  template <class In>
  EachTiling(GemmShape /*shape*/, Matrix<In> /*a*/) {}

  template <class In>
  static std::size_t workspace_bytes(GemmShape /*shape*/, Matrix<const In> /*a*/, Matrix<const In> /*b*/) {
    return 8 << 20;
  }

  template <class T>
  void operator()(GemmShape shape, Matrix<const T> a, Matrix<const T> b, Matrix<T> c, Scaling<float> scaling,
                  const Launch& launch) const {
    const Element type = std::same_as<T, __half> ? Element::f16 : Element::bf16;
    gemms::Output output = describe_c(shape, untyped(c), type);
    output.alpha = scaling.alpha;
    output.beta = scaling.beta;
    output.addend = scaling.beta == 0 ? nullptr : c.data;
    run(shape, untyped(a), untyped(b), type, output, launch);
  }

  void operator()(GemmShape shape, Matrix<const std::int8_t> a, Matrix<const std::int8_t> b, Matrix<std::int32_t> c,
                  const Launch& launch) const {
    run(shape, untyped(a), untyped(b), Element::i8, describe_c(shape, untyped(c), Element::i32), launch);
  }

  void operator()(GemmShape shape, Matrix<const std::int8_t> a, Matrix<const std::int8_t> b, Matrix<__half> c,
                  Dequantization scales, const Launch& launch) const {
    run(shape, untyped(a), untyped(b), Element::i8, gemms::describe_c(shape, untyped(c), scales), launch);
  }

  static void run(GemmShape shape, Matrix<const void> a, Matrix<const void> b, Element type,
                  const gemms::Output& output, Launch launch) {
    gemms::Problem problem{describe_a(shape, a, type), describe_b(shape, b, type), output};
    if (selection.kernels == Kernels::portable) {
      const auto plans = portable_sample(gemms::portable::work_of(problem), gemms::portable::dense_tiles);
      count = plans.size();
      launch.path = Path::portable;
      repack(&problem.a, &problem.b, launch);
      return run_dense(problem, plans.at(number), launch);
    }
    const std::vector<hopper::Plan> plans = selected_plans(problem, selection);
    count = plans.size();
    if (selection.kernels == Kernels::shifting) return run_shifting(problem, plans.at(number), launch.stream);
    const bool repacked = repack(&problem.a, &problem.b, launch);
    run_dense(problem, plans.at(number), launch, repacked);
  }
};

template <class In, class Out>
void expect_each_right(const Spec& spec, Selection selection) {
  const Product<In, Out, EachTiling> product(spec);
  EachTiling::selection = selection;
  EachTiling::number = 0;
  do {
    product.reset_output();
    product.run(Path::best);
    ASSERT_TRUE(product.is_right()) << "candidate " << EachTiling::number;
    EachTiling::number += selection.stride;
  } while (EachTiling::number < EachTiling::count);
}

class HopperTilings : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && !current_device(Path::best).hopper) GTEST_SKIP() << "not a Hopper GPU";
  }
};
using LargeHopperTilings = HopperTilings;

void expect_each_right_in_every_form(GemmShape shape, std::size_t stride) {
  const Selection selection{.stride = stride};
  const Layout rows{Order::row_major};
  const Layout columns{Order::column_major};
  expect_each_right<__half, __half>({.shape = shape, .c = {.padding = 8}, .scaling = {2}}, selection);
  expect_each_right<__nv_bfloat16, __nv_bfloat16>({.shape = shape, .a = columns, .b = rows}, selection);
  expect_each_right<__half, __half>({.shape = shape, .b = rows, .c = {.padding = 1}}, selection);
  expect_each_right<__half, __half>({.shape = shape, .a = columns, .scaling = {1, 2}}, selection);
  expect_each_right<std::int8_t, std::int32_t>({.shape = shape, .c = {.padding = 4}}, selection);
  expect_each_right<std::int8_t, std::int32_t>({.shape = shape, .c = {.offset = 1}}, selection);
  expect_each_right<std::int8_t, __half>({.shape = shape, .row_scales = true, .column_scales = true}, selection);
}

TEST_F(HopperTilings, AreRightWhereFewTilesShareALongK) { expect_each_right_in_every_form({72, 40, 2000}, 1); }

TEST_F(HopperTilings, AreRightInASampleOverSeveralWaves) { expect_each_right_in_every_form({520, 600, 720}, 23); }

TEST_F(HopperTilings, AreAllRightWithUnalignedRowsOfEveryLengthInALastTile) {
  for (const std::int64_t columns : {257, 263, 289, 319, 321}) {
    expect_each_right<__half, __half>({.shape = {19, columns, 64}, .c = {.padding = 2, .offset = 3}}, {});
    expect_each_right<std::int8_t, std::int32_t>({.shape = {19, columns, 64}, .c = {.padding = 2, .offset = 3}}, {});
  }
}

// Tests with these names are small enough for compute-sanitizer's racecheck.
using Hgemm = HopperTilings;
using Igemm = HopperTilings;
using PortableGemm = GpuTest;

constexpr Selection sampled{.sampled = true};

TEST_F(Hgemm, IsRightInEveryHopperKernel) { expect_each_right<__half, __half>({.shape = {130, 776, 136}}, sampled); }

TEST_F(Igemm, IsRightInEveryHopperKernel) {
  expect_each_right<std::int8_t, std::int32_t>({.shape = {130, 776, 272}}, sampled);
}

TEST_F(Hgemm, IsRightInEveryEndingOfTheHopperKernel) {
  expect_each_right<__half, __half>({.shape = {200, 71, 521}}, sampled);
  expect_each_right<__half, __half>({.shape = {72, 248, 200}, .b = {Order::row_major}}, {.least_width = 256});
  expect_each_right<__half, __half>({.shape = {72, 40, 64}, .scaling = {1, 2}}, sampled);
}

TEST_F(Igemm, IsRightInEveryEndingOfTheHopperKernel) {
  expect_each_right<std::int8_t, std::int32_t>({.shape = {200, 39, 1041}}, sampled);
  expect_each_right<std::int8_t, std::int32_t>({.shape = {72, 248, 400}}, {.least_width = 256});
  expect_each_right<std::int8_t, __half>({.shape = {72, 248, 144}, .column_scales = true}, {.least_width = 256});
}

TEST_F(Hgemm, IsRightInEveryShiftingKernel) {
  expect_each_right<__half, __half>({.shape = {70, 115, 1101}}, {.kernels = Kernels::shifting, .sampled = true});
}

TEST_F(Igemm, IsRightInEveryShiftingKernel) {
  expect_each_right<std::int8_t, std::int32_t>({.shape = {70, 115, 2201}},
                                               {.kernels = Kernels::shifting, .sampled = true});
}

TEST_F(PortableGemm, IsRightInEveryKernel) {
  const Spec spec{.shape = {130, 70, 601}, .b = {Order::row_major}, .column_scales = true};
  expect_each_right<__half, __half>(spec, {Kernels::portable});
  expect_each_right<__nv_bfloat16, __nv_bfloat16>(spec, {Kernels::portable});
  expect_each_right<std::int8_t, __half>(spec, {Kernels::portable});
}

TEST_F(HopperTilings, AreAllRightWithShiftedOperands) {
  const Selection all{Kernels::shifting};
  const Layout b{Order::column_major, 2, 3};
  expect_each_right<__nv_bfloat16, __nv_bfloat16>({.shape = {150, 139, 1203}, .b = b, .scaling = {1, 2}}, all);
  expect_each_right<std::int8_t, __half>({.shape = {150, 136, 721}, .b = b, .column_scales = true}, all);
}

TEST_F(HopperTilings, ShiftOperandsFromEveryOffsetUpToTheirFirstAndLastByte) {
  const Selection first{Kernels::shifting, 1000};
  for (std::int64_t i = 0; i < 16; ++i) {
    const Layout a{Order::row_major, i % 3, i};
    const Layout b{Order::column_major, i % 2, 15 - i};
    expect_each_right<std::int8_t, std::int32_t>({.shape = {33, 35, i % 2 == 0 ? i + 1 : 232 + i}, .a = a, .b = b},
                                                 first);
    expect_each_right<__half, __half>({.shape = {32 + i, 32, i % 2 == 1 ? i : 112 + i}, .a = a, .b = b}, first);
  }
}

TEST_F(LargeHopperTilings, AreAllRightOverSeveralWaves) {
  expect_each_right_in_every_form({520, 600, 1104}, 1);
  expect_each_right_in_every_form({776, 1032, 48}, 1);
}

}  // namespace
}  // namespace wg::kernels::gemm_tests

#include <algorithm>
#include <warpgauge/kernels/gemm.hpp>

#include "device.hpp"
#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/job.hpp"
#include "gemm/hopper/shifting.hpp"
#include "gemm/problem.hpp"
#include "gemm/repack.hpp"

namespace wg::kernels {
namespace {

namespace hopper = gemms::hopper;
using gemms::Element;

template <class T>
constexpr Element element_of = std::is_same_v<T, __half>          ? Element::f16
                               : std::is_same_v<T, __nv_bfloat16> ? Element::bf16
                                                                  : Element::i8;

template <class T>
gemms::Problem describe(GemmShape shape, Matrix<const T> a, Matrix<const T> b, const gemms::Output& output = {}) {
  return {gemms::describe_a(shape, gemms::untyped(a), element_of<T>),
          gemms::describe_b(shape, gemms::untyped(b), element_of<T>), output};
}

template <class T>
void multiply(GemmShape shape, Matrix<const T> a, Matrix<const T> b, const gemms::Output& output, Launch launch) {
  gemms::Problem problem = gemms::with_row_major_output(describe(shape, a, b, output));
  if (shape.m == 0 || shape.n == 0) return;
  if (shape.k == 0 || output.alpha == 0) return gemms::store_empty_product(problem.output, launch.stream);

  const Device device = current_device(launch.path);
  gemms::check_room_to_repack(&problem.a, &problem.b, launch);  // on either route, so that no refusal hangs on a model
  const auto residency = device.hopper ? hopper::current_residency() : hopper::Residency{};
  if (const auto plan = device.hopper ? hopper::choose_shifting(problem, residency) : std::nullopt) {
    return run_shifting(problem, *plan, launch.stream);
  }
  const gemms::Problem given = problem;
  const bool repacked = gemms::repack(&problem.a, &problem.b, launch);
  // More workspace than was asked for must not change the plan, and with it the rounding.
  launch.workspace.bytes = std::min(launch.workspace.bytes, gemms::partials_allowance(shape, device));
  if (!device.hopper) return gemms::run_portable(problem, device, launch);
  const hopper::Plan plan =
      choose_plan(hopper::dense_work(given), hopper::dense_loop_model(given.a.type), residency, launch.workspace.bytes);
  run_dense(problem, plan, launch, repacked);
}

template <class T>
gemms::Output scaled_output(GemmShape shape, Matrix<T> c, Scaling<float> scaling) {
  gemms::Output output = gemms::describe_c(shape, gemms::untyped(c), element_of<T>);
  output.alpha = scaling.alpha;
  output.beta = scaling.beta;
  output.addend = scaling.beta == 0 ? nullptr : c.data;
  return output;
}

template <class T>
std::size_t workspace_bytes(GemmShape shape, Matrix<const T> a, Matrix<const T> b) {
  const gemms::Problem problem = describe(shape, a, b);
  return gemms::repack_bytes(problem.a) + gemms::repack_bytes(problem.b) +
         gemms::partials_allowance(shape, current_device(Path::best));
}

}  // namespace

void hgemm(GemmShape shape, Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c, Scaling<float> scaling,
           const Launch& launch) {
  multiply(shape, a, b, scaled_output(shape, c, scaling), launch);
}

void hgemm(GemmShape shape, Matrix<const __nv_bfloat16> a, Matrix<const __nv_bfloat16> b, Matrix<__nv_bfloat16> c,
           Scaling<float> scaling, const Launch& launch) {
  multiply(shape, a, b, scaled_output(shape, c, scaling), launch);
}

void igemm(GemmShape shape, Matrix<const std::int8_t> a, Matrix<const std::int8_t> b, Matrix<std::int32_t> c,
           const Launch& launch) {
  multiply(shape, a, b, gemms::describe_c(shape, gemms::untyped(c), Element::i32), launch);
}

void igemm(GemmShape shape, Matrix<const std::int8_t> a, Matrix<const std::int8_t> b, Matrix<__half> c,
           Dequantization scales, const Launch& launch) {
  multiply(shape, a, b, gemms::describe_c(shape, gemms::untyped(c), scales), launch);
}

std::size_t gemm_workspace_bytes(GemmShape shape, Matrix<const __half> a, Matrix<const __half> b) {
  return workspace_bytes(shape, a, b);
}

std::size_t gemm_workspace_bytes(GemmShape shape, Matrix<const __nv_bfloat16> a, Matrix<const __nv_bfloat16> b) {
  return workspace_bytes(shape, a, b);
}

std::size_t gemm_workspace_bytes(GemmShape shape, Matrix<const std::int8_t> a, Matrix<const std::int8_t> b) {
  return workspace_bytes(shape, a, b);
}

}  // namespace wg::kernels

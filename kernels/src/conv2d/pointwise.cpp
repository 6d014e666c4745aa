#include "conv2d/pointwise.hpp"

#include "conv2d/costs.hpp"
#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/shifting.hpp"

namespace wg::kernels::convolutions {
namespace {

bool is_pointwise(const Conv2dAxis& axis) { return axis.filter == 1 && axis.stride == 1 && axis.padding == 0; }

}  // namespace

std::optional<Product> choose_product(const Problem& problem, const Route& route, const Gpu& gpu) {
  const auto& [shape, input, pixel_length, filters, tap_length, output] = problem;
  const bool adds = output.bias != nullptr || output.addend != nullptr;
  if (!gpu.device.hopper || adds || !is_pointwise(shape.height) || !is_pointwise(shape.width)) return std::nullopt;

  const auto k = static_cast<std::uint32_t>(shape.in_channels);
  const gemms::Problem product{{input, pixel_length, output.rows, k, output.type},
                               {filters, tap_length, output.columns, k, output.type},
                               output};
  if (const hopper::Work work = hopper::dense_work(product); work.repacked_mb == 0) {
    if (!std::holds_alternative<Plan>(route.plan)) return std::nullopt;
    return Product{product, choose_plan(work, hopper::dense_loop_model(output.type), gpu.residency, 0)};
  }
  const std::optional<hopper::Plan> plan = hopper::choose_shifting(product, gpu.residency);
  if (!plan) return std::nullopt;
  const double shifting = predict_microseconds(hopper::shifting_work(product), *plan, hopper::shifting_costs);
  if (shifting >= predict_microseconds(shape, route, gpu.device)) return std::nullopt;
  return Product{product, *plan, true};
}

void run_product(const Product& product, cudaStream_t stream) {
  if (product.shifts) return run_shifting(product.problem, product.plan, stream);
  run_dense(product.problem, product.plan, {.stream = stream}, false);
}

}  // namespace wg::kernels::convolutions

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <warpgauge/kernels/conv2d.hpp>

#include "conv2d/pointwise.hpp"
#include "conv2d/route.hpp"
#include "remembered.hpp"

namespace wg::kernels {
namespace {

using namespace convolutions;

bool has_products(const Conv2dShape& shape) {
  return shape.input_pixels() > 0 && shape.in_channels > 0 && shape.out_channels > 0;
}

Request request_for(const Conv2dShape& shape, const void* input, const void* filters) {
  const auto is_aligned = [](const void* data) { return reinterpret_cast<std::uintptr_t>(data) % 16 == 0; };
  return {shape, is_aligned(input), is_aligned(filters)};
}

// Only Hopper has so many routes that weighing them takes long.
std::optional<Route> route_for(const Request& request, const Gpu& gpu) {
  if (!gpu.device.hopper) return choose_route(request, gpu);
  return remembered(std::pair{request, gpu.residency}, [&] { return choose_route(request, gpu); });
}

// The best of all routes serves any workspace that holds it, so a layer is remembered only once.
std::optional<Route> route_within(Workspace workspace, Request request, const Gpu& gpu) {
  const std::optional<Route> best = route_for(request, gpu);
  request.workspace_bytes = workspace.data != nullptr ? workspace.bytes : 0;
  return best && best->workspace_bytes(request.shape) <= request.workspace_bytes ? best : route_for(request, gpu);
}

template <class T>
void convolve(const Conv2dShape& shape, const Conv2dArrays<T>& arrays, gemms::Element type, const Launch& launch) {
  const Problem problem =
      describe(shape, {arrays.input, arrays.filters, arrays.output, arrays.bias, arrays.residual}, type);
  if (shape.batch == 0 || shape.out_channels == 0) return;
  if (!has_products(shape)) return gemms::store_empty_product(problem.output, launch.stream);

  const Gpu gpu = current_gpu(launch.path);
  const std::optional<Route> route =
      route_within(launch.workspace, request_for(shape, arrays.input, arrays.filters), gpu);
  if (!route) {
    throw std::invalid_argument("conv2d: these arrays must be repacked: give it " +
                                std::to_string(conv2d_workspace_bytes(shape, arrays.input, arrays.filters)) +
                                " bytes of workspace");
  }
  const std::optional<Product> product = choose_product(problem, *route, gpu);
  product ? run_product(*product, launch.stream) : run_route(problem, *route, launch);
}

}  // namespace

void conv2d(const Conv2dShape& shape, const Conv2dArrays<__half>& arrays, const Launch& launch) {
  convolve(shape, arrays, gemms::Element::f16, launch);
}

void conv2d(const Conv2dShape& shape, const Conv2dArrays<__nv_bfloat16>& arrays, const Launch& launch) {
  convolve(shape, arrays, gemms::Element::bf16, launch);
}

std::size_t conv2d_workspace_bytes(const Conv2dShape& shape, const void* input, const void* filters) {
  check_shape(shape);
  if (!has_products(shape)) return 0;
  const auto bytes_on = [&](Path path) {
    const std::optional<Route> route = route_for(request_for(shape, input, filters), current_gpu(path));
    return route ? route->workspace_bytes(shape) : 0;
  };
  return std::max(bytes_on(Path::best), bytes_on(Path::portable));
}

}  // namespace wg::kernels

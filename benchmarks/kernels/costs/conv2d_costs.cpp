// Times the plausible routes of many convolutions on a Hopper GPU, and fits conv2d's Costs to those times.
//
// usage: conv2d_costs time > TIMES
//        conv2d_costs fit < TIMES     prints the costs in the order of their fields
// TIMES holds the GPU's Residency, and then for each route its layer's number, its own and its microseconds. The
// numbers hold only for the build that wrote them.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <string_view>

#include "cold_timer.hpp"
#include "conv2d/costs.hpp"
#include "conv2d_shapes.hpp"
#include "cost_fitting.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::convolutions;
using gpu::require;

// The benchmark's random layers have other seeds.
std::vector<Conv2dShape> tuning_layers() {
  std::vector<Conv2dShape> layers;
  for (const auto& some : {random_layers(60, 64, 901), random_layers(90, 1, 902), resnet_layers(), unet_layers()}) {
    layers.insert(layers.end(), some.begin(), some.end());
  }
  // Few of those suit the thin kernel.
  std::ranges::copy_if(random_layers(300, 1, 905), std::back_inserter(layers),
                       [](const Conv2dShape& shape) { return shape.in_channels <= 32; });
  return layers;
}

// The routes that the present costs rank first, some that they rank a little lower, and the best of the other kernel.
std::vector<std::size_t> plausible(const Conv2dShape& shape, const std::vector<Route>& all, const Gpu& gpu) {
  const auto time = [&](std::size_t i) { return predict_microseconds(shape, all[i], gpu.device); };
  std::vector<std::size_t> ranked(all.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, {}, time);
  const double best = time(ranked.front());
  const std::size_t leaders = best < 50 ? 16 : 8;
  std::vector<std::size_t> chosen;
  std::array<std::size_t, std::variant_size_v<decltype(Route::plan)>> of_kernel{};
  for (const std::size_t i : ranked) {
    const std::size_t rank = of_kernel.at(all[i].plan.index())++;
    const bool near = time(i) < 1.35 * best && (rank < leaders || (rank % 4 == 0 && rank < 5 * leaders));
    if (near || (rank < 3 && time(i) < 2.5 * best)) chosen.push_back(i);
  }
  return chosen;
}

// Random values, since the clock depends on them.
gpu::DeviceMemory<__half> random_halves(std::size_t count) {
  std::mt19937 engine(1);
  std::vector<__half> block(1 << 20);
  for (__half& value : block) value = std::uniform_real_distribution<float>(-1, 1)(engine);
  auto memory = gpu::device_memory<__half>(2 * count);
  for (std::size_t done = 0; done < count; done += block.size()) {
    require(
        cudaMemcpy(memory.get() + done, done == 0 ? block.data() : memory.get(), 2 * block.size(), cudaMemcpyDefault));
  }
  return memory;
}

void time_routes() {
  constexpr std::size_t elements = 1 << 28;  // enough for any array
  constexpr std::size_t workspace_bytes = std::size_t{1} << 31;
  const auto values = random_halves(3 * elements);
  const auto workspace = gpu::device_memory<std::byte>(workspace_bytes);
  ColdTimer timer;
  const Gpu gpu = current_gpu(kernels::Path::best);
  for (const std::uint32_t clusters : gpu.residency) std::cout << clusters << ' ';

  std::size_t layer = 0;
  for (const Conv2dShape& shape : tuning_layers()) {
    const Problem problem = describe(shape, {values.get(), values.get() + elements, values.get() + 2 * elements},
                                     kernels::gemms::Element::f16);
    const std::vector<Route> all = routes({shape}, gpu);
    const std::vector<std::size_t> chosen = plausible(shape, all, gpu);
    const auto launch = [&](std::size_t i) {
      run_route(problem, all[chosen[i]], {.workspace = {workspace.get(), workspace_bytes}});
    };
    const auto times = timer.time(chosen.size(), predict_microseconds(shape, all[chosen[0]], gpu.device), launch);
    for (std::size_t i = 0; i < chosen.size(); ++i) std::cout << '\n' << layer << ' ' << chosen[i] << ' ' << times[i];
    ++layer;
  }
  std::cout << '\n';
}

std::vector<TimedShape> read_layers(std::istream& in) {
  Gpu gpu;
  for (std::uint32_t& clusters : gpu.residency) in >> clusters;
  gpu.device = {gpu.residency[1], kernels::hopper_shared_bytes, true};
  const std::vector<Conv2dShape> shapes = tuning_layers();
  std::vector<TimedShape> layers;
  std::size_t layer = 0, route = 0;
  double time = 0;
  for (in >> layer >> route >> time; in;) {
    const Conv2dShape& shape = shapes.at(layer);
    const std::vector<Route> all = routes({shape}, gpu);
    std::vector<Route> timed;
    std::vector<double> microseconds;
    for (const std::size_t first = layer; in && layer == first; in >> layer >> route >> time) {
      timed.push_back(all.at(route));
      microseconds.push_back(time);
    }
    const auto predict = [shape, device = gpu.device](const Route& each, const Costs& costs) {
      return predict_microseconds(shape, each, device, costs);
    };
    layers.push_back(timed_shape<Costs>(timed, microseconds, predict));
  }
  return layers;
}

}  // namespace
}  // namespace wg::benchmarks

int main(int argc, char** argv) try {
  using namespace wg::benchmarks;
  const std::string_view command = argc == 2 ? argv[1] : "";
  if (command == "time") {
    time_routes();
  } else if (command == "fit") {
    write_numbers(std::cout, fit_costs(read_layers(std::cin), numbers_of(Costs{}), std::cerr));
    std::cout << '\n';
  } else {
    throw std::invalid_argument("usage: conv2d_costs time > TIMES, or conv2d_costs fit < TIMES");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

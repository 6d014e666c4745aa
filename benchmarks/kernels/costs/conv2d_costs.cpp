// Times the plausible routes of many convolutions on a Hopper GPU, and fits conv2d's Costs to those times.
//
// usage: conv2d_costs time > TIMES
//        conv2d_costs fit < TIMES
// TIMES holds the GPU's Residency, and then for each route its layer's number, its own and its microseconds. The
// numbers hold only for the build that wrote them.
#include <cstdint>
#include <numeric>
#include <string_view>

#include "conv2d/costs.hpp"
#include "conv2d_shapes.hpp"
#include "cost_fitting.hpp"
#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"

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

struct Layer {
  Conv2dShape shape;
  kernels::Device device;
  std::vector<Route> timed{};
  std::vector<double> microseconds{};

  [[nodiscard]] double predict(std::size_t route, const Costs& costs) const {
    return predict_microseconds(shape, timed[route], device, costs);
  }
};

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
  constexpr std::size_t filler_bytes = 100 << 20;
  constexpr std::size_t launches = 3;
  const auto values = random_halves(3 * elements);
  const auto workspace = gpu::device_memory<std::byte>(workspace_bytes);
  const auto filler = gpu::device_memory<std::byte>(filler_bytes);
  require(cudaMemset(filler.get(), 0, filler_bytes));
  const auto timer = gpu::open_cupti_timer();
  const Gpu gpu = current_gpu(kernels::Path::best);
  for (const std::uint32_t clusters : gpu.residency) std::cout << clusters << ' ';

  std::size_t layer = 0;
  for (const Conv2dShape& shape : tuning_layers()) {
    const Problem problem = describe(shape, {values.get(), values.get() + elements, values.get() + 2 * elements},
                                     kernels::gemms::Element::f16);
    const std::vector<Route> all = routes({shape}, gpu);
    const std::vector<std::size_t> chosen = plausible(shape, all, gpu);
    timer->begin(static_cast<int>(launches * chosen.size()));
    for (std::size_t i = 0; i < launches * chosen.size(); ++i) {
      gpu::launch_opening(filler.get(), filler_bytes, {}, nullptr);
      run_route(problem, all[chosen[i / launches]], {.workspace = {workspace.get(), workspace_bytes}});
    }
    gpu::launch_closing(nullptr);
    require(cudaDeviceSynchronize());
    const std::vector<float> busy_ns = timer->collect().busy_ns;
    for (std::size_t i = 0; i < chosen.size(); ++i) {  // a route's first launch may load its code
      const double mean_ns = (busy_ns.at(launches * i + 1) + busy_ns.at(launches * i + 2)) / 2;
      std::cout << '\n' << layer << ' ' << chosen[i] << ' ' << mean_ns / 1e3;
    }
    ++layer;
  }
  std::cout << '\n';
}

std::vector<Layer> read_layers(std::istream& in) {
  Gpu gpu;
  for (std::uint32_t& clusters : gpu.residency) in >> clusters;
  gpu.device = {gpu.residency[1], kernels::hopper_shared_bytes, true};
  const std::vector<Conv2dShape> shapes = tuning_layers();
  std::vector<Layer> layers;
  std::vector<Route> all;
  std::size_t layer = 0;
  std::size_t route = 0;
  for (double microseconds = 0; in >> layer >> route >> microseconds;) {
    if (layers.empty() || layers.back().shape != shapes.at(layer)) {
      layers.push_back({shapes.at(layer), gpu.device});
      all = routes({shapes[layer]}, gpu);
    }
    layers.back().timed.push_back(all.at(route));
    layers.back().microseconds.push_back(microseconds);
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
    return 0;
  }
  const std::vector<Layer> layers = command == "fit" ? read_layers(std::cin) : std::vector<Layer>();
  if (layers.size() < held_out_every) throw std::invalid_argument("usage: conv2d_costs time > TIMES, or fit < TIMES");
  print_fit<Costs>(layers, 30000, 5e-4);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

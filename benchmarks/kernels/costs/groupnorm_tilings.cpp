// Times the likelier tilings of random GroupNorm shapes, as data for fit_groupnorm_costs.py.
//
// usage: groupnorm_tilings general|small SEED SHAPES > TIMES.csv
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"
#include "groupnorm/choose.hpp"
#include "groupnorm/cost.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::groupnorm;
using gpu::require;

constexpr std::size_t tilings_per_shape = 90;
constexpr int launches = 2;  // the quicker counts
constexpr std::size_t filler_bytes = 100 << 20;
constexpr std::size_t most_bytes = 192 << 20;

Problem random_problem(std::mt19937& random) {
  const auto log_uniform = [&](double most) {
    return static_cast<std::int64_t>(std::pow(most, std::uniform_real_distribution()(random)));
  };
  constexpr std::array group_counts{32, 32, 32, 32, 32, 1, 3, 4, 5, 8, 12, 16, 64, 128};
  constexpr std::array group_sizes{1, 2, 3, 4, 4, 6, 8, 8, 9, 10, 10, 12, 16, 20, 24, 30, 32, 40, 64, 80, 128, 320};
  while (true) {
    const std::int64_t side = random() % 2 == 0 ? log_uniform(512) : std::int64_t{1} << random() % 10;
    const std::int64_t groups = group_counts[random() % group_counts.size()];
    const kernels::GroupNormShape shape{random() % 3 == 0 ? 1 : log_uniform(256), side * side,
                                        groups * group_sizes[random() % group_sizes.size()], groups,
                                        random() % 5 < 3 ? kernels::ChannelOrder::last : kernels::ChannelOrder::first};
    const Problem problem = problem_of(shape, random() % 4 == 0 ? 4 : 2, 0, 0);
    if (tensor_bytes(problem) > 100'000 && tensor_bytes(problem) < most_bytes && shape.channels <= 4096) return problem;
  }
}

template <class SomePlan>
std::vector<SomePlan> all_plans(const Problem& problem, const kernels::Device& device) {
  if constexpr (std::is_same_v<SomePlan, small::Plan>) {
    return small::plans_for(problem, device);
  } else {
    std::vector<Plan> plans;
    for (const Candidate& candidate : candidates(problem, device)) plans.push_back(candidate.plan);
    return plans;
  }
}

template <class SomePlan>
class Sweep {
 public:
  explicit Sweep(std::uint32_t seed) : random_(seed) {
    // Numbers near 1, whether read as halves or as floats.
    std::vector<std::uint16_t> bits(1 << 20);
    std::ranges::generate(bits, [&] { return static_cast<std::uint16_t>(0x3C00 | (random_() & 0x83FF)); });
    for (std::size_t at = 0; at < most_bytes; at += 2 * bits.size()) {
      require(cudaMemcpy(x_.get() + at, bits.data(), 2 * bits.size(), cudaMemcpyHostToDevice));
    }
  }

  void time_a_shape(bool with_header) {
    Problem problem;
    std::vector<SomePlan> tried;
    while (tried.empty()) {
      problem = random_problem(random_);
      tried = likelier_plans(problem);
    }
    timer_->begin(launches * static_cast<int>(tried.size()));
    for (std::size_t i = 0; i < launches * tried.size(); ++i) {
      gpu::launch_opening(filler_.get(), filler_bytes, {}, nullptr);
      const SomePlan& plan = tried[i / launches];
      problem.element_bytes == 2 ? launch<__half>(problem, plan) : launch<float>(problem, plan);
    }
    gpu::launch_closing(nullptr);
    require(cudaDeviceSynchronize());
    const std::vector<float> busy_ns = timer_->collect().busy_ns;

    if (with_header) {
      std::cout << "shape,microseconds";
      for (const Term& term : terms_of(problem, device_, tried.front())) {
        std::cout << ',' << static_cast<int>(term.limit) << ':' << term.name << ':' << term.microseconds;
      }
      std::cout << '\n';
    }
    const auto& [batch, pixels, channels, groups, order] = problem.shape;
    for (std::size_t i = 0; i < tried.size(); ++i) {
      std::cout << batch << 'x' << pixels << 'x' << channels << '/' << groups
                << (is_interleaved(problem) ? " NHWC " : " NCHW ") << problem.element_bytes << ','
                << std::min(busy_ns.at(launches * i), busy_ns.at(launches * i + 1)) / 1e3;
      for (const Term& term : terms_of(problem, device_, tried[i])) std::cout << ',' << term.amount;
      std::cout << '\n';
    }
  }

 private:
  // The model's favourites, and a sample of the runners-up.
  std::vector<SomePlan> likelier_plans(const Problem& problem) {
    std::vector<SomePlan> all = all_plans<SomePlan>(problem, device_);
    std::ranges::sort(all, {}, [&](const SomePlan& each) { return predict_microseconds(problem, device_, each); });
    if (all.size() <= tilings_per_shape) return all;
    all.resize(std::min(all.size(), 3 * tilings_per_shape));
    std::shuffle(all.begin() + tilings_per_shape * 2 / 3, all.end(), random_);
    all.resize(tilings_per_shape);
    return all;
  }

  template <class T>
  void launch(const Problem& problem, const AnyPlan& plan) const {
    const auto* const x = reinterpret_cast<const T*>(x_.get());
    launch_plan<T>(problem, plan, x, reinterpret_cast<T*>(y_.get()), {x, x, 1e-5F, true},
                   {.workspace = {workspace_.get(), kernels::group_norm_max_workspace_bytes}});
  }

  std::mt19937 random_;
  kernels::Device device_ = kernels::current_device(kernels::Path::best);
  gpu::DeviceMemory<std::byte> filler_ = gpu::device_memory<std::byte>(filler_bytes);
  gpu::DeviceMemory<std::byte> x_ = gpu::device_memory<std::byte>(most_bytes);
  gpu::DeviceMemory<std::byte> y_ = gpu::device_memory<std::byte>(most_bytes);
  gpu::DeviceMemory<std::byte> workspace_ = gpu::device_memory<std::byte>(kernels::group_norm_max_workspace_bytes);
  std::unique_ptr<gpu::LaunchTimer> timer_ = gpu::open_cupti_timer();
};

template <class SomePlan>
void time_shapes(std::uint32_t seed, int shapes) {
  Sweep<SomePlan> sweep(seed);
  for (int shape = 0; shape < shapes; ++shape) sweep.time_a_shape(shape == 0);
}

}  // namespace
}  // namespace wg::benchmarks

int main(int argc, char** argv) {
  using namespace wg::benchmarks;
  const std::string_view family = argc == 4 ? argv[1] : "";
  if (family != "general" && family != "small") {
    std::cerr << "usage: groupnorm_tilings general|small SEED SHAPES > TIMES.csv\n";
    return 2;
  }
  const auto time = family == "small" ? time_shapes<small::Plan> : time_shapes<Plan>;
  time(static_cast<std::uint32_t>(std::stoul(argv[2])), std::stoi(argv[3]));
}

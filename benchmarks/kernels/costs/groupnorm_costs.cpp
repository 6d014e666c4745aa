// Times the likelier tilings of random GroupNorm shapes, fits the terms of kernels/src/groupnorm/cost.cpp to them, and
// prints their microseconds.
//
// usage: groupnorm_costs general|small SEED SHAPES
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "cold_timer.hpp"
#include "cost_fitting.hpp"
#include "groupnorm/choose.hpp"
#include "groupnorm/cost.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::groupnorm;
using gpu::require;

constexpr std::size_t tilings_per_shape = 90;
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

  // Also gives some plan's terms, for their names and present costs.
  TimedShape time_a_shape(Terms& example) {
    Problem problem;
    std::vector<SomePlan> tried;
    while (tried.empty()) {
      problem = random_problem(random_);
      tried = likelier_plans(problem);
    }
    std::vector<Terms> terms;
    terms.reserve(tried.size());
    for (const SomePlan& plan : tried) terms.push_back(terms_of(problem, device_, plan));
    example = terms.front();
    const auto launch_one = [&](std::size_t i) {
      problem.element_bytes == 2 ? launch<__half>(problem, tried[i]) : launch<float>(problem, tried[i]);
    };
    const auto predict = [terms](const Numbers& numbers) mutable {
      std::vector<double> predicted;
      for (Terms& each : terms) {
        for (std::size_t i = 0; i < each.size(); ++i) each[i].microseconds = numbers[i];
        predicted.push_back(microseconds_of(each));
      }
      return predicted;
    };
    return {timer_.time(tried.size(), microseconds_of(example), launch_one), predict};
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
  gpu::DeviceMemory<std::byte> x_ = gpu::device_memory<std::byte>(most_bytes);
  gpu::DeviceMemory<std::byte> y_ = gpu::device_memory<std::byte>(most_bytes);
  gpu::DeviceMemory<std::byte> workspace_ = gpu::device_memory<std::byte>(kernels::group_norm_max_workspace_bytes);
  ColdTimer timer_;
};

template <class SomePlan>
void fit_to_shapes(std::uint32_t seed, int shapes) {
  Sweep<SomePlan> sweep(seed);
  Terms terms;
  std::vector<TimedShape> timed;
  while (std::ssize(timed) < shapes) timed.push_back(sweep.time_a_shape(terms));
  Numbers in_use(terms.size());
  std::ranges::transform(terms, in_use.begin(), &Term::microseconds);
  const Numbers fitted = fit_costs(timed, in_use, std::cerr);
  std::cout.precision(3);
  for (std::size_t i = 0; i < terms.size(); ++i) std::cout << terms[i].name << ": " << fitted[i] << '\n';
}

}  // namespace
}  // namespace wg::benchmarks

int main(int argc, char** argv) try {
  using namespace wg::benchmarks;
  const std::string_view family = argc == 4 ? argv[1] : "";
  if (family != "general" && family != "small") {
    throw std::invalid_argument("usage: groupnorm_costs general|small SEED SHAPES");
  }
  const auto fit = family == "small" ? fit_to_shapes<small::Plan> : fit_to_shapes<Plan>;
  fit(static_cast<std::uint32_t>(std::stoul(argv[2])), std::stoi(argv[3]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

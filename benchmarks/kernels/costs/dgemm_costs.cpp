// Times the plausible plans of dgemm, and fits its cost model to the times.
//
//   dgemm_costs time [FACTOR] < SHAPES > TIMES    A line of SHAPES is "M N K", perhaps with "portable" or "update" (for
//                                                 a beta of 1). Plans that are predicted to take over FACTOR times the
//                                                 best are left out.
//   dgemm_costs fit < TIMES > kernels/src/dgemm/fitted_costs.cpp
#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "cold_timer.hpp"
#include "cost_fitting.hpp"
#include "dgemm/cost.hpp"
#include "dgemm/kernels.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::fp64;
using gpu::require;

constexpr std::size_t most_elements = std::size_t{1} << 28;  // of a matrix
constexpr std::size_t workspace_size = 64 << 20;

// One line of TIMES.
struct Timing {
  Work work;
  Machine machine;
  Plan plan;
  double microseconds = 0;
};

void for_each_field(Timing& timing, auto visit) {
  auto& [work, machine, plan, microseconds] = timing;
  auto meeting = static_cast<int>(plan.meeting);
  std::apply([&](auto&... field) { (visit(field), ...); },
             std::tie(work.m, work.n, work.k, work.a_alignment, work.b_alignment, work.reads_c, plan.tiling,
                      plan.tile_height, plan.tile_width, meeting, plan.shares, microseconds, machine.hopper));
  std::ranges::for_each(machine.clusters, visit);
  plan.meeting = static_cast<Meeting>(meeting);
}

class Sweep {
 public:
  explicit Sweep(double factor) : factor_(factor) {
    std::vector<double> values(1'000'003);
    std::mt19937_64 random(1);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
    double* const first = operands_.get();
    require(cudaMemcpy(first, values.data(), values.size() * sizeof(double), cudaMemcpyHostToDevice));
    for (std::size_t filled = values.size(); filled < 2 * most_elements; filled *= 2) {
      const std::size_t count = std::min(filled, 2 * most_elements - filled);
      require(cudaMemcpy(first + filled, first, count * sizeof(double), cudaMemcpyDeviceToDevice));
    }
  }

  void run(kernels::GemmShape shape, kernels::Path path, double beta) {
    const Problem problem =
        describe(shape, {operands_.get()}, {operands_.get() + most_elements}, {result_.get()}, {1, beta});
    if (std::cmp_greater(std::max({shape.m * shape.n, shape.m * shape.k, shape.k * shape.n}), most_elements)) {
      throw std::invalid_argument("a matrix has at most 2^28 elements");
    }
    const Work work = work_of(problem);
    const Machine machine = current_machine(path);
    const auto predicted = [&](const Plan& plan) { return predict(work, plan, machine); };
    std::vector<Plan> plans = candidates(work, machine, kernels::DgemmSchedule::automatic);
    // Long products are predicted more closely, and cost more to time.
    const double best = predicted(std::ranges::min(plans, {}, predicted));
    const double limit = best + (factor_ - 1) * std::min(best, 5 + best / 4);
    std::erase_if(plans, [&](const Plan& plan) { return predicted(plan) > limit; });
    const auto launch = [&](std::size_t i) { launch_plan(problem, plans[i], machine, workspace_.get(), nullptr); };
    const std::vector<double> microseconds = timer_.time(plans.size(), best, launch);
    for (std::size_t i = 0; i < plans.size(); ++i) {
      Timing timing{work, machine, plans[i], microseconds[i]};
      for_each_field(timing, [](const auto& field) { std::cout << field << ' '; });
      std::cout << '\n';
    }
    std::cout.flush();
  }

 private:
  double factor_;
  gpu::DeviceMemory<double> operands_ = gpu::device_memory<double>(2 * most_elements * sizeof(double));
  gpu::DeviceMemory<double> result_ = gpu::device_memory<double>(most_elements * sizeof(double));
  gpu::DeviceMemory<std::byte> workspace_ = gpu::device_memory<std::byte>(workspace_size);
  ColdTimer timer_;
};

void time_plans(double factor) {
  Sweep sweep(factor);
  for (std::string line; std::getline(std::cin, line);) {
    kernels::GemmShape shape;
    std::istringstream(line) >> shape.m >> shape.n >> shape.k;
    if (std::min({shape.m, shape.n, shape.k}) < 1) throw std::invalid_argument("not a shape: " + line);
    const auto says = [&](const char* word) { return line.find(word) != std::string::npos; };
    sweep.run(shape, says("portable") ? kernels::Path::portable : kernels::Path::best, says("update") ? 1 : 0);
  }
}

std::vector<TimedShape> read_shapes() {
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, bool, bool>, std::vector<Timing>> by_sides;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream fields(line);
    Timing timing;
    for_each_field(timing, [&](auto& field) { fields >> field; });
    if (!fields) throw std::invalid_argument("not a line of `dgemm_costs time`: " + line);
    const Work& work = timing.work;
    by_sides[{work.m, work.n, work.k, work.reads_c, timing.machine.hopper}].push_back(timing);
  }
  std::vector<TimedShape> shapes;
  for (const auto& [sides, timings] : by_sides) {
    std::vector<double> microseconds(timings.size());
    std::ranges::transform(timings, microseconds.begin(), &Timing::microseconds);
    shapes.push_back(timed_shape<Costs>(timings, microseconds, [](const Timing& timing, const Costs& costs) {
      return predict(timing.work, timing.plan, timing.machine, costs);
    }));
  }
  return shapes;
}

void fit_plans() {
  const auto costs = costs_of<Costs>(fit_costs(read_shapes(), numbers_of(fitted_costs), std::cerr));
  std::cout << "// Written by `dgemm_costs fit`, from times on an H100. The rows follow `tilings`.\n"
               "#include \"dgemm/cost.hpp\"\n\n"
               "// clang-format off\n"
               "const wg::kernels::fp64::Costs wg::kernels::fp64::fitted_costs{\n";
  write_numbers(std::cout << "  ", numbers_of(costs.shared));
  std::cout << ",\n  {{\n";
  for (const TilingCosts& row : costs.by_tiling) {
    write_numbers(std::cout << "    ", numbers_of(row));
    std::cout << ",\n";
  }
  std::cout << "  }}};\n";
}

}  // namespace
}  // namespace wg::benchmarks

int main(int argc, char** argv) try {
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "time") {
    wg::benchmarks::time_plans(argc > 2 ? std::stod(argv[2]) : 1.4);
  } else if (command == "fit") {
    wg::benchmarks::fit_plans();
  } else {
    throw std::invalid_argument("usage: dgemm_costs time [FACTOR] < SHAPES, or dgemm_costs fit < TIMES");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

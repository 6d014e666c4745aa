// Times the plausible plans of dgemm, and fits its cost model to the times.
//
//   dgemm_plans time [FACTOR] < SHAPES > TIMES    A line of SHAPES is "M N K", perhaps with "portable" or "update" (for
//                                                 a beta of 1). Plans that are predicted to take over FACTOR times the
//                                                 best are left out.
//   dgemm_plans fit < TIMES > kernels/src/dgemm/fitted_costs.cpp
#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "dgemm/kernels.hpp"
#include "dgemm_fit.hpp"
#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::fp64;
using gpu::require;

constexpr std::size_t filler_bytes = 100 << 20;
constexpr std::size_t most_elements = std::size_t{1} << 28;  // of a matrix
constexpr std::size_t workspace_size = 64 << 20;

class Sweep {
 public:
  explicit Sweep(double factor) : factor_(factor) {
    require(cudaMemset(filler_.get(), 0, filler_bytes));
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
    const int launches = best < 30 ? 3 : 2;  // the first loads the instructions

    timer_->begin(launches * static_cast<int>(plans.size()));
    for (const Plan& plan : plans) {
      for (int launch = 0; launch < launches; ++launch) {
        gpu::launch_opening(filler_.get(), launch == 0 ? 0 : filler_bytes, {}, nullptr);
        launch_plan(problem, plan, machine, workspace_.get(), nullptr);
      }
      if (best > 60) rest(launches * best);
    }
    gpu::launch_closing(nullptr);
    require(cudaDeviceSynchronize());
    const std::vector<float> busy_ns = timer_->collect().busy_ns;
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const float ns = std::min(busy_ns.at(launches * i + 1), busy_ns.at(launches * (i + 1) - 1));
      std::cout << PlanTiming{work, machine, plans[i], ns / 1e3} << '\n';
    }
    std::cout.flush();
  }

 private:
  // Keeps the GPU below its power cap.
  static void rest(double microseconds) {
    require(cudaDeviceSynchronize());
    std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(microseconds / 2));
  }

  double factor_;
  gpu::DeviceMemory<std::byte> filler_ = gpu::device_memory<std::byte>(filler_bytes);
  gpu::DeviceMemory<double> operands_ = gpu::device_memory<double>(2 * most_elements * sizeof(double));
  gpu::DeviceMemory<double> result_ = gpu::device_memory<double>(most_elements * sizeof(double));
  gpu::DeviceMemory<std::byte> workspace_ = gpu::device_memory<std::byte>(workspace_size);
  std::unique_ptr<gpu::LaunchTimer> timer_ = gpu::open_cupti_timer();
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

}  // namespace
}  // namespace wg::benchmarks

int main(int argc, char** argv) try {
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "time") {
    wg::benchmarks::time_plans(argc > 2 ? std::stod(argv[2]) : 1.4);
  } else if (command == "fit") {
    wg::benchmarks::fit_dgemm_costs(std::cin, std::cout, std::cerr);
  } else {
    throw std::invalid_argument("usage: dgemm_plans time [FACTOR] < SHAPES, or dgemm_plans fit < TIMES");
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// Fits the costs of the Hopper GEMM's loops to the times that gemm_tilings wrote.
//
// usage: fit_gemm_costs < TIMES > kernels/src/gemm/hopper/fitted_costs.cpp
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "cost_fitting.hpp"
#include "gemm/hopper/costs.hpp"
#include "gemm_timings.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::gemms::hopper;

// By the loop's name.
std::map<std::string, std::vector<TimedShape>> read_shapes(std::istream& in) {
  Residency residency{};
  for (std::uint32_t& clusters : residency) in >> clusters;
  std::map<std::string, std::vector<TimedShape>> shapes;
  Timing timing;
  for (in >> timing; in;) {
    const Timing first = timing;
    std::vector<Plan> plans;
    std::vector<double> microseconds;
    for (; in && timing.loop == first.loop && timing.work == first.work; in >> timing) {
      plans.push_back(lay_out(timing.work, timing.tiling, residency));
      microseconds.push_back(timing.microseconds);
    }
    const auto predict = [work = first.work](const Plan& plan, const Costs& costs) {
      return predict_microseconds(work, plan, costs);
    };
    shapes[first.loop].push_back(timed_shape<Costs>(plans, microseconds, predict));
  }
  return shapes;
}

void fit_loops() {
  auto shapes = read_shapes(std::cin);
  std::cout << "// Written by fit_gemm_costs, from times on an H100.\n#include \"gemm/hopper/costs.hpp\"\n\n"
               "namespace wg::kernels::gemms::hopper {\n\n";
  for (const char* loop : {"half", "byte", "shifting", "sparse", "realigning"}) {
    std::cerr << loop << '\n';
    const Numbers numbers = fit_costs(shapes[loop], numbers_of(Costs{}), std::cerr);
    write_numbers(std::cout << "const Costs " << loop << "_costs", numbers);
    std::cout << ";\n";
  }
  std::cout << "\n}  // namespace wg::kernels::gemms::hopper\n";
}

}  // namespace
}  // namespace wg::benchmarks

int main() try { wg::benchmarks::fit_loops(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}

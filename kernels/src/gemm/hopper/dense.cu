#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/dense_loop.cuh"
#include "gemm/hopper/halving_loop.cuh"
#include "gemm/hopper/kernel.cuh"

namespace wg::kernels::gemms::hopper {
namespace {

template <class Sum>
struct Kernels {
  template <int Width>
  using Loop = DenseLoop<Sum, Width>;

  static auto choose(const Job& job) {
    if (can_halve(job)) return &gemm_hopper<HalvingLoop<Sum>>;
    return job.plan.defers ? kernel_of_width<Loop, deferring_widths, true>(job.plan.tile.width)
                           : kernel_of_width<Loop, dense_widths>(job.plan.tile.width);
  }
};

}  // namespace

void run_dense(const Problem& problem, const Plan& plan, const Launch& launch, bool dependent) {
  const Source a = source_of(problem.a, 0, plan.tile.height(), plan.cluster.columns);
  const Source b = source_of(problem.b, plan.tile.height() * line_bytes, plan.tile.width, plan.cluster.rows);
  const Arguments<DenseOperands> arguments{make_job(plan, problem.output, launch.workspace), {{a, b}, problem.a.type}};
  launch_kernel(problem.a.type == Element::i8 ? Kernels<std::int32_t>::choose(arguments.job)
                                              : Kernels<float>::choose(arguments.job),
                grid_of(plan, dependent), arguments, launch.stream);
}

}  // namespace wg::kernels::gemms::hopper

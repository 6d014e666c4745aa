// Times and checks every plausible tiling of the Hopper GEMM, as data for fit_gemm_costs.
//
// usage: gemm_tilings [FACTOR] < SHAPES > TIMES
// A line of SHAPES is "f16|i8|sparse M N K". Tilings predicted to take over FACTOR times the best are left out.
// A dense product with unaligned operands is timed as "shifting" too.
// A sparse product with an unaligned B is timed as "realigning" too.
// The FP16 tolerance is fixed, so from a K of about 90,000 rounding in the FP32 sums can put a few elements outside it.
#include <algorithm>
#include <functional>
#include <iostream>
#include <string>
#include <vector>
#include <warpgauge/kernels/gemm_reference.hpp>

#include "cold_timer.hpp"
#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/job.hpp"
#include "gemm/hopper/shifting.hpp"
#include "gemm/repack.hpp"
#include "gemm_timings.hpp"
#include "sparse_igemm/realigning.hpp"

namespace wg::benchmarks {
namespace {

using namespace kernels::gemms;
using gpu::require;
using kernels::GemmShape;
using kernels::Order;
using kernels::gemms::Element;

constexpr std::size_t matrix_bytes = std::size_t{1} << 30;

template <class T>
__global__ void fill_randomly(T* values, std::size_t count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += std::size_t{gridDim.x} * blockDim.x) {
    std::uint64_t bits = (i + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
    const auto fraction = static_cast<float>(static_cast<std::int32_t>(bits >> 32)) * 0x1p-31F;
    values[i] = static_cast<T>(sizeof(T) == 1 ? 127 * fraction : fraction);
  }
}

// Spoils the output as it goes, so that the next tiling must write all of it.
template <class T>
__global__ void count_wrong(T* found, const T* right, std::size_t count, unsigned* wrong) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += std::size_t{gridDim.x} * blockDim.x) {
    const auto error = static_cast<float>(found[i] - right[i]);
    const float allowed = sizeof(T) == 4 ? 0 : 0.02F + 0.002F * fabsf(static_cast<float>(right[i]));
    if (!(fabsf(error) <= allowed)) atomicAdd(wrong, 1);
    found[i] = static_cast<T>(30'000);
  }
}

class Sweep {
 public:
  explicit Sweep(double factor) : factor_(factor) {
    fill_randomly<<<1024, 256>>>(halves_.get(), matrix_bytes / sizeof(__half));
    fill_randomly<<<1024, 256>>>(bytes_.get(), matrix_bytes);
  }

  void run(const std::string& type, GemmShape shape) {
    if (type == "sparse") return run_sparse(shape);
    type == "i8" ? run<std::int32_t>(shape, bytes_.get(), Element::i8, Element::i32)
                 : run<__half>(shape, halves_.get(), Element::f16, Element::f16);
  }

 private:
  // `launch(plan, where)` queues one of the loop's plans.
  struct Loop {
    std::string name;
    const hopper::LoopModel& model;
    std::function<void(const hopper::Plan&, kernels::Launch)> launch;
  };

  template <class Out>
  [[nodiscard]] Out* found() const {
    return reinterpret_cast<Out*>(outputs_.get());
  }

  template <class Out>
  [[nodiscard]] Out* right() const {
    return reinterpret_cast<Out*>(outputs_.get() + matrix_bytes / 2);
  }

  template <class Out, class In>
  void run(GemmShape shape, const In* values, Element input, Element output) {
    constexpr std::size_t count = matrix_bytes / sizeof(In);
    const In* const second = &values[count / 2];
    kernels::reference_gemm<In, Out>(shape, {values}, {second, Order::column_major}, {right<Out>()}, {}, nullptr);
    const Problem problem{describe_a(shape, {values}, input), describe_b(shape, {second, Order::column_major}, input),
                          describe_c(shape, {found<Out>()}, output)};
    const auto multiply = [&](const hopper::Plan& plan, kernels::Launch launch) {
      Problem packed = problem;
      const bool repacked = repack(&packed.a, &packed.b, launch);
      hopper::run_dense(packed, plan, launch, repacked);
    };
    time<Out>({input == Element::i8 ? "byte" : "half", hopper::dense_loop_model(input), multiply},
              hopper::dense_work(problem));
    if (problem.a.alignment() >= 16 || !hopper::can_shift(problem)) return;
    const auto shift = [&](const hopper::Plan& plan, kernels::Launch launch) {
      run_shifting(problem, plan, launch.stream);
    };
    time<Out>({"shifting", hopper::shifting_loop_model(), shift}, hopper::shifting_work(problem));
  }

  void run_sparse(GemmShape shape) {
    using Out = std::int32_t;
    const std::int8_t* const b = bytes_.get() + matrix_bytes / 2;
    auto* const pruned = reinterpret_cast<std::int8_t*>(workspace_.get());
    kernels::prune_2_4({shape.m, shape.k}, {bytes_.get()}, {pruned}, {});
    kernels::compress_2_4({shape.m, shape.k}, {pruned}, compressed_.get(), matrix_bytes, {});
    kernels::reference_gemm<std::int8_t, Out>(shape, {pruned}, {b, Order::column_major}, {right<Out>()}, {}, nullptr);
    const kernels::sparse::Problem problem{compressed_.get(), describe_b(shape, {b, Order::column_major}, Element::i8),
                                           describe_c(shape, {found<Out>()}, Element::i32)};
    const hopper::LoopModel& model = kernels::sparse::hopper_model(problem.output);
    const auto multiply = [&](const hopper::Plan& plan, kernels::Launch launch) {
      kernels::sparse::Problem packed = problem;
      const bool repacked = repack(nullptr, &packed.b, launch);
      run_hopper(packed, plan, launch, repacked);
    };
    time<Out>({"sparse", model, multiply}, hopper_work(problem));
    if (problem.b.alignment() >= 16 || !kernels::sparse::has_pieces(problem.b)) return;
    const auto realign = [&](const hopper::Plan& plan, kernels::Launch launch) {
      run_realigning(problem, plan, launch);
    };
    time<Out>({"realigning", kernels::sparse::realigning_model(), realign}, realigning_work(problem));
  }

  template <class Out>
  void time(const Loop& loop, const hopper::Work& work) {
    const std::vector<hopper::Tiling> tilings = plausible(loop, work);
    if (tilings.empty()) return;
    require(cudaMemset(wrong_.get(), 0, tilings.size() * sizeof(unsigned)));
    const auto launch = [&](std::size_t i) {
      loop.launch(lay_out(work, tilings[i], residency_), {.workspace = {workspace_.get(), matrix_bytes}});
    };
    const auto check = [&](std::size_t i) {
      count_wrong<<<528, 256>>>(found<Out>(), right<Out>(), std::size_t{work.rows} * work.columns, wrong_.get() + i);
    };
    const auto microseconds = timer_.time(tilings.size(), predict(loop, work, tilings.front()), launch, check);
    std::vector<unsigned> wrong(tilings.size());
    require(cudaMemcpy(wrong.data(), wrong_.get(), wrong.size() * sizeof(unsigned), cudaMemcpyDeviceToHost));
    for (std::size_t i = 0; i < tilings.size(); ++i) {
      std::cout << Timing{loop.name, work, tilings[i], microseconds[i]} << '\n';
      if (wrong[i] > 0) std::cerr << "wrong in " << wrong[i] << ": " << Timing{"", work, tilings[i], 0} << '\n';
    }
    std::cout.flush();
  }

  [[nodiscard]] double predict(const Loop& loop, const hopper::Work& work, const hopper::Tiling& tiling) const {
    return predict_microseconds(work, lay_out(work, tiling, residency_), loop.model.costs);
  }

  [[nodiscard]] std::vector<hopper::Tiling> plausible(const Loop& loop, const hopper::Work& work) const {
    const auto time = [&](const hopper::Tiling& tiling) { return predict(loop, work, tiling); };
    std::vector<hopper::Tiling> tilings = candidates(work, loop.model, residency_);
    if (tilings.empty()) return {};
    // Long products are predicted more closely, and cost more to time.
    const double best = time(std::ranges::min(tilings, {}, time));
    const double limit = best + (factor_ - 1) * std::min(best, 12 + best / 8);
    std::erase_if(tilings, [&](const hopper::Tiling& tiling) { return time(tiling) > limit; });
    return tilings;
  }

  double factor_;
  gpu::DeviceMemory<__half> halves_ = gpu::device_memory<__half>(matrix_bytes);
  gpu::DeviceMemory<std::int8_t> bytes_ = gpu::device_memory<std::int8_t>(matrix_bytes);
  gpu::DeviceMemory<std::byte> compressed_ = gpu::device_memory<std::byte>(matrix_bytes);
  gpu::DeviceMemory<std::byte> outputs_ = gpu::device_memory<std::byte>(matrix_bytes);
  gpu::DeviceMemory<std::byte> workspace_ = gpu::device_memory<std::byte>(matrix_bytes);
  gpu::DeviceMemory<unsigned> wrong_ = gpu::device_memory<unsigned>(1 << 20);
  hopper::Residency residency_ = hopper::current_residency();
  ColdTimer timer_;
};

}  // namespace
}  // namespace wg::benchmarks

int main(int argc, char** argv) {
  wg::benchmarks::Sweep sweep(argc > 1 ? std::stod(argv[1]) : 1.4);
  for (const std::uint32_t clusters : wg::kernels::gemms::hopper::current_residency()) std::cout << clusters << ' ';
  std::cout << '\n';
  std::string type;
  for (wg::kernels::GemmShape shape; std::cin >> type >> shape.m >> shape.n >> shape.k;) sweep.run(type, shape);
}

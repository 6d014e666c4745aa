#include "gemm/hopper/shifting.hpp"

#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/job.hpp"

namespace wg::kernels::gemms::hopper {
namespace {

bool can_shift(const Operand& operand) {
  const std::int64_t reach = (std::int64_t{operand.extent} + shifting_widths.back()) * operand.stride;
  return operand.k_major && reach < 1 << 29;
}

}  // namespace

bool can_shift(const Problem& problem) { return can_shift(problem.a) && can_shift(problem.b); }

const LoopModel& shifting_loop_model() {
  static const LoopModel model = [] {
    std::vector<TileShape> tiles = tiles_of(shifting_widths);
    std::erase_if(tiles, [](TileShape tile) { return tile.consumers > most_shifting_consumers; });
    return LoopModel{.tiles = tiles, .costs = shifting_costs, .multicasts = false, .takes = [](const Plan& plan) {
                       return plan.one_wave;
                     }};
  }();
  return model;
}

Work shifting_work(const Problem& problem) {
  return {.rows = problem.a.extent,
          .columns = problem.b.extent,
          .steps = divide_up(problem.a.k, shifted_step_bytes / bytes_of(problem.a.type)),
          .a_row_bytes = staged_step_bytes,
          .b_column_bytes = staged_step_bytes,
          .output_bytes = bytes_of(problem.output.type),
          .boxed_output = can_box(problem.output)};
}

std::optional<Plan> choose_shifting(const Problem& problem, const Residency& residency) {
  const Work dense = dense_work(problem);
  if (!can_shift(problem) || dense.repacked_mb == 0) return std::nullopt;
  return choose_if_quicker(shifting_work(problem), shifting_loop_model(), dense, dense_loop_model(problem.a.type),
                           residency);
}

}  // namespace wg::kernels::gemms::hopper

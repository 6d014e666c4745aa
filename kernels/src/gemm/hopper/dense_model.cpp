#include "gemm/hopper/dense.hpp"
#include "gemm/hopper/job.hpp"
#include "gemm/repack.hpp"

namespace wg::kernels::gemms::hopper {
namespace {

LoopModel model_with(const Costs& costs) {
  LoopModel model{.tiles = tiles_of(dense_widths), .costs = costs};
  for (const std::uint32_t width : deferring_widths) model.deferring_tiles.push_back({2, width});
  return model;
}

}  // namespace

Work dense_work(const Problem& problem) {
  const Lines a = lines_on_hopper(problem.a);
  const Lines b = lines_on_hopper(problem.b);
  return {.rows = problem.a.extent,
          .columns = problem.b.extent,
          .steps = divide_up(problem.a.k, line_bytes / bytes_of(problem.a.type)),
          .b_panel = problem.b.k_major || problem.b.type == Element::i8 ? 8 : panel_width,
          .output_bytes = bytes_of(problem.output.type),
          .boxed_output = can_box(problem.output),
          .line_alignment = lesser(a.alignment, b.alignment),
          .cut_lines = a.cut || b.cut,
          .repacked_mb = a.repacked_mb + b.repacked_mb};
}

const LoopModel& dense_loop_model(Element type) {
  static const LoopModel halves = model_with(half_costs);
  static const LoopModel bytes = model_with(byte_costs);
  return type == Element::i8 ? bytes : halves;
}

}  // namespace wg::kernels::gemms::hopper

#include <utility>

#include "gemm/hopper/job.hpp"
#include "gemm/repack.hpp"
#include "sparse_igemm/paths.hpp"

namespace wg::kernels::sparse {
namespace {

namespace hopper = gemms::hopper;

// A deferred store writes rows.
hopper::LoopModel model_for(Order output) {
  hopper::LoopModel model{.tiles = hopper::tiles_of(aligned_widths), .costs = hopper::sparse_costs};
  for (const std::uint32_t width : deferring_widths) {
    if (output == Order::row_major) model.deferring_tiles.push_back({2, width});
  }
  return model;
}

}  // namespace

const hopper::LoopModel& hopper_model(const gemms::Output& output) {
  static const hopper::LoopModel rows = model_for(Order::row_major);
  static const hopper::LoopModel columns = model_for(Order::column_major);
  return output.column_major ? columns : rows;
}

bool can_box_columns(const gemms::Output& output) {
  gemms::Output transposed = output;
  transposed.column_major = !output.column_major;
  std::swap(transposed.rows, transposed.columns);
  return hopper::can_box(transposed);
}

hopper::Work hopper_work(const Problem& problem) {
  const gemms::Lines b = gemms::lines_on_hopper(problem.b);
  return {.rows = problem.output.rows,
          .columns = problem.output.columns,
          .steps = problem.slabs().deep,
          .a_row_bytes = slab_bytes / slab_rows,
          .output_bytes = bytes_of(problem.output.type),
          .boxed_output = hopper::can_box(problem.output) || can_box_columns(problem.output),
          .line_alignment = b.alignment,
          .cut_lines = b.cut,
          .repacked_mb = b.repacked_mb};
}

}  // namespace wg::kernels::sparse

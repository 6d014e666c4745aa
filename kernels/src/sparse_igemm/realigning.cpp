#include "sparse_igemm/realigning.hpp"

#include <algorithm>

namespace wg::kernels::sparse {

namespace hopper = gemms::hopper;

// There must be a piece, the loose ends must belong to the first and last column alone, and no tile's offsets may wrap.
bool has_pieces(const gemms::Operand& b) {
  return b.k_major && b.k >= 2 * piece_bytes &&
         (std::int64_t{b.extent} + realigning_widths.back()) * b.stride < 1 << 30;
}

Pieces pieces_of(const gemms::Operand& b) {
  const auto head = static_cast<std::uint32_t>(-reinterpret_cast<std::uintptr_t>(b.data) % piece_bytes);
  const auto stride = static_cast<std::uint32_t>(b.stride);
  return {.first = static_cast<const std::uint8_t*>(b.data) + head,
          .last = (((b.extent - 1) * stride + b.k - head) / piece_bytes - 1) * piece_bytes,
          .start = -head,
          .stride = stride,
          .columns = b.extent,
          .k = b.k};
}

bool can_realign(const hopper::Plan& plan) {
  return plan.one_wave && plan.stages == plan.schedule.steps() && plan.cluster.tiles() == 1 &&
         std::ranges::count(realigning_widths, plan.tile.width) > 0;
}

const hopper::LoopModel& realigning_model() {
  static const hopper::LoopModel model{.tiles = hopper::tiles_of(realigning_widths),
                                       .costs = hopper::realigning_costs,
                                       .multicasts = false,
                                       .takes = can_realign};
  return model;
}

hopper::Work realigning_work(const Problem& problem) {
  hopper::Work work = hopper_work(problem);
  work.repacked_mb = 0;
  return work;
}

std::optional<hopper::Plan> choose_realigning(const Problem& problem, const hopper::Residency& residency) {
  if (problem.b.alignment() >= piece_bytes || !has_pieces(problem.b)) return std::nullopt;
  return choose_if_quicker(realigning_work(problem), realigning_model(), hopper_work(problem),
                           hopper_model(problem.output), residency);
}

}  // namespace wg::kernels::sparse

// Picks the tiling that a cost model expects to be quickest.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gemm/hopper/costs.hpp"

namespace wg::kernels::gemms::hopper {

// What the planner knows of a main loop.
struct LoopModel {
  std::vector<TileShape> tiles;
  Costs costs;
  std::vector<TileShape> deferring_tiles{};
  bool multicasts = true;
  bool (*takes)(const Plan&) = nullptr;  // null for any plan
};

// Each of these widths, with as many consumers as fit.
[[nodiscard]] std::vector<TileShape> tiles_of(std::span<const std::uint32_t> widths);

// Every tiling worth weighing.
[[nodiscard]] std::vector<Tiling> candidates(const Work& work, const LoopModel& loop, const Residency& residency);

// `loop` must last as long as the program. The plan has no stages if the loop takes none.
[[nodiscard]] Plan choose_plan(const Work& work, const LoopModel& loop, const Residency& residency,
                               std::size_t workspace_bytes);

// A plan of `loop` that needs no workspace, if one is expected to beat the rival's best at the same product.
[[nodiscard]] std::optional<Plan> choose_if_quicker(const Work& work, const LoopModel& loop, const Work& rival_work,
                                                    const LoopModel& rival, const Residency& residency);

}  // namespace wg::kernels::gemms::hopper

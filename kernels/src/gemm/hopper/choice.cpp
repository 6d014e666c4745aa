#include "gemm/hopper/choice.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "remembered.hpp"

namespace wg::kernels::gemms::hopper {
namespace {

constexpr std::uint32_t least_shared_steps = 4;
constexpr std::uint32_t least_part_bytes = 256;  // of k, for each block of a cluster that splits it
constexpr std::uint32_t most_split_waves = 8;
constexpr std::uint64_t l2_bytes = 50 << 20;

constexpr std::array multicasts = {Cluster{.rows = 2}, Cluster{.columns = 2}, Cluster{.rows = 2, .columns = 2},
                                   Cluster{.rows = 4}, Cluster{.columns = 4}};

// How many of one tile shape cover the output.
struct Cover {
  TileShape tile;
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;

  [[nodiscard]] std::uint64_t tiles() const { return std::uint64_t{rows} * columns; }
};

// Over many waves that L2 cannot feed, lone blocks drift apart, and only multicast still shares their loads.
bool must_multicast(const Work& work, const Cover& cover, const Residency& residency) {
  const std::uint64_t step_bytes =
      std::uint64_t{work.rows} * work.a_row_bytes + std::uint64_t{work.columns} * work.b_column_bytes;
  return step_bytes * work.steps > l2_bytes && std::min(cover.rows, cover.columns) > 1 &&
         cover.tiles() / 2 > residency[1] && residency[2] > 0;
}

// The ways to deal out the tiles to clusters that do not split k.
void add_schedules(const Work& work, const Cover& cover, Cluster cluster, std::uint32_t resident, bool may_defer,
                   std::vector<Tiling>& found) {
  const TileShape tile = cover.tile;
  const std::uint32_t tiles = divide_up(cover.rows, cluster.rows) * divide_up(cover.columns, cluster.columns);
  found.push_back({.tile = tile, .cluster = cluster, .staggered = tile.consumers > 1});
  if (may_defer && tiles > resident) {
    for (const bool staggered : {false, true}) {
      found.push_back({.tile = tile, .cluster = cluster, .staggered = staggered, .defers = true});
    }
  }
  // Over many waves, hiding every tile's stores gains more than filling the last wave.
  if (may_defer && tiles > most_split_waves * resident) return;
  const Split split = split_last_wave(tiles, work.steps, resident, least_shared_steps);
  if (split.tiles == 0 || cluster.size() > 2) return;
  found.push_back({tile, cluster, split.workers, tile.consumers > 1 && tiles > resident});
  const std::uint32_t even = split.workers / split.tiles * split.tiles;
  if (even != split.workers && even > split.tiles) found.push_back({tile, cluster, even});
}

void add_depths(const Work& work, const Cover& cover, const Residency& residency, std::vector<Tiling>& found) {
  const std::uint32_t deepest = work.steps / divide_up(least_part_bytes, work.b_column_bytes);
  for (std::uint32_t depth = 2; depth <= std::min(largest_cluster, deepest); ++depth) {
    const bool all_busy = (depth - 1) * divide_up(work.steps, depth) < work.steps;
    if (all_busy && cover.tiles() <= residency.at(depth)) found.push_back({cover.tile, {.depth = depth}});
  }
}

}  // namespace

std::vector<TileShape> tiles_of(std::span<const std::uint32_t> widths) {
  std::vector<TileShape> tiles;
  for (const std::uint32_t width : widths) {
    for (std::uint32_t consumers = 1; consumers <= most_consumers(width); ++consumers)
      tiles.push_back({consumers, width});
  }
  return tiles;
}

std::vector<Tiling> candidates(const Work& work, const LoopModel& loop, const Residency& residency) {
  std::vector<Tiling> found;
  for (const TileShape tile : loop.tiles) {
    const bool too_high = tile.consumers > 1 && tile.height() - wgmma_rows >= work.rows;
    const bool too_wide = tile.width > loop.tiles.front().width && tile.width >= work.columns + 16;
    if (too_high || too_wide) continue;
    const Cover cover{tile, divide_up(work.rows, tile.height()), divide_up(work.columns, tile.width)};
    const bool may_defer = work.boxed_output && std::ranges::count(loop.deferring_tiles, tile) > 0;
    if (!loop.multicasts || !must_multicast(work, cover, residency))
      add_schedules(work, cover, {}, residency[1], may_defer, found);
    for (const Cluster cluster : multicasts) {
      const std::uint32_t resident = loop.multicasts ? residency.at(cluster.size()) : 0;
      const bool fits =
          cluster.rows <= cover.rows && cluster.columns <= cover.columns && tile.width % (8 * cluster.rows) == 0;
      if (fits && resident > 0) add_schedules(work, cover, cluster, resident, may_defer, found);
    }
    add_depths(work, cover, residency, found);
  }
  if (loop.takes == nullptr) return found;
  std::erase_if(found, [&](const Tiling& tiling) { return !loop.takes(lay_out(work, tiling, residency)); });
  return found;
}

Plan choose_plan(const Work& work, const LoopModel& loop, const Residency& residency, std::size_t workspace_bytes) {
  return remembered(std::tuple{work, &loop, residency, workspace_bytes}, [&] {
    Plan best;
    double least = std::numeric_limits<double>::infinity();
    for (const Tiling& tiling : candidates(work, loop, residency)) {
      const Plan plan = lay_out(work, tiling, residency);
      const double time = predict_microseconds(work, plan, loop.costs);
      if (time < least && plan.workspace_bytes() <= workspace_bytes) {
        least = time;
        best = plan;
      }
    }
    return best;
  });
}

std::optional<Plan> choose_if_quicker(const Work& work, const LoopModel& loop, const Work& rival_work,
                                      const LoopModel& rival, const Residency& residency) {
  return remembered(std::tuple{work, &loop, rival_work, &rival, residency}, [&] {
    const Plan plan = choose_plan(work, loop, residency, 0);
    const Plan other = choose_plan(rival_work, rival, residency, std::numeric_limits<std::size_t>::max());
    const bool quicker =
        predict_microseconds(work, plan, loop.costs) < predict_microseconds(rival_work, other, rival.costs);
    return quicker ? std::optional(plan) : std::nullopt;
  });
}

}  // namespace wg::kernels::gemms::hopper

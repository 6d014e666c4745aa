#include "gemm/hopper/costs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wg::kernels::gemms::hopper {
namespace {

constexpr double cached_mb = 24;  // each half of L2 keeps its own copy of what is read
constexpr double multiprocessors = 132;
constexpr double few_blocks = 32;       // leave the way out of L2 free
constexpr double held_stages = 1.5;     // by the consumers, at any time
constexpr double drifting_steps = 270;  // bring blocks outside clusters half out of step
constexpr double straying_mb = 100;     // of operands, at which L2 saves half of what uneven shares read again
constexpr double hiding_steps = 8;      // hide a deferred tile's stores

// The time of things that overlap, though not perfectly when they are close.
template <class... Times>
double overlap(Times... times) {
  const auto square = [](double x) { return x * x; };
  return std::sqrt(std::sqrt(std::sqrt((square(square(square(times))) + ...))));
}

// What a plan asks of its busiest block.
struct Load {
  Load(const Work& work, const Plan& plan)
      : split(plan.schedule.split_tiles()),
        sharers(split == 0 ? 1 : plan.schedule.slots() + 1 - split),
        waves(std::ceil((plan.order.tiles() - split) / plan.schedule.workers())),
        steps(waves * plan.schedule.steps() + std::ceil(split * work.steps / sharers)),
        a_kb(std::min(plan.tile.height(), round_up(work.rows, 8)) * work.a_row_bytes / 1024.0),
        b_kb(round_up(plan.tile.width, work.b_panel) * work.b_column_bytes / 1024.0),
        fetched_kb(a_kb / plan.cluster.columns + b_kb / plan.cluster.rows),
        tiles(waves + (split > 0 ? 1 : 0)),
        drift(steps / (steps + drifting_steps)),
        tile_kb(std::min(plan.tile.height(), work.rows) * plan.tile.width * work.output_bytes / 1024.0),
        output_mb(1.0 * work.rows * work.columns * work.output_bytes / 0x1p20) {}

  double split;
  double sharers;
  double waves;  // of whole tiles
  double steps;
  double a_kb;  // in one step
  double b_kb;
  double fetched_kb;  // by the block itself
  double tiles;
  double drift;  // from 0 to 1
  double tile_kb;
  double output_mb;  // of all blocks
};

// What `tiles` consecutive tiles read in one step, with shared operands counted once.
double distinct_kb(const Plan& plan, const Load& load, double tiles) {
  const TileOrder& order = plan.order;
  const double columns = std::min<double>(std::max(tiles / order.band_rows(), 1.0), order.columns());
  return tiles / columns * plan.cluster.rows * load.a_kb + columns * plan.cluster.columns * load.b_kb;
}

double unmerged_share(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  if (plan.clustered || load.split > 0) return 1;
  if (work.repacked_mb > 0) return costs.scattered_share;
  return (load.waves > 1 ? costs.drifted_share : costs.lone_share) + load.drift * costs.drifting_share;
}

double l2_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  const double crossing = 1 - work.line_alignment / 128.0;  // the part of a step's lines that lies in two cache lines
  const double share = std::max(unmerged_share(work, plan, load, costs), crossing * costs.crossing_share) *
                       (work.line_alignment < 32 ? costs.split_sectors : 1);
  const double blocks = plan.schedule.workers() * plan.cluster.size();
  const double idle = blocks > few_blocks ? std::max(multiprocessors - blocks, 0.0) : 0;
  return (blocks + idle * costs.crowding) * load.fetched_kb / 1024 * share * costs.step_l2_mb;
}

double step_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  const double consumers = plan.tile.consumers;
  const double read_kb = consumers * (wgmma_rows * work.a_row_bytes / 1024.0 + load.b_kb);
  const double latency = load.steps > plan.stages ? costs.latency / (plan.stages - held_stages) : 0;
  return overlap(consumers * plan.tile.width * costs.step_column, read_kb * costs.step_read_kb,
                 (load.a_kb + load.b_kb) * costs.step_load_kb, l2_time(work, plan, load, costs), costs.step_least,
                 latency);
}

double operands_mb(const Work& work) {
  return (1.0 * work.rows * work.a_row_bytes + 1.0 * work.columns * work.b_column_bytes) * work.steps / 0x1p20;
}

// Operands that L2 cannot keep are read again by each wave.
double input_mb(const Work& work, const Plan& plan, const Load& load) {
  const double once = operands_mb(work);
  const double by_waves = load.steps * distinct_kb(plan, load, plan.schedule.workers()) / 1024;
  return once > cached_mb && load.waves > 1 ? std::max(once, by_waves) : once;
}

// Each operand counts by the logarithm of how many workers read it.
double contested_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  const bool merges = !plan.clustered && load.split == 0 && work.repacked_mb == 0;
  const double step_bytes = std::log(plan.order.columns()) * work.rows * work.a_row_bytes +
                            std::log(plan.order.rows()) * work.columns * work.b_column_bytes;
  return step_bytes * work.steps / 0x1p20 * (merges ? load.drift * costs.drifting_mb : costs.contested_mb);
}

// Uneven shares are at different points of k, and read the operands again. Those at a tile's ends keep partly in step.
double strayed_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  if (std::fmod(load.sharers, load.split) == 0) return 0;
  const double once = operands_mb(work);
  const double tile_mb = work.steps * distinct_kb(plan, load, 1) / 1024;
  const double again_mb = std::max(load.split * (tile_mb - once / plan.order.tiles()), 0.0);
  return again_mb * (1 - load.split / load.sharers / 2) * once / (once + straying_mb) * costs.dram_mb;
}

double memory_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  const double kept_mb = work.repacked_mb * std::max(1 - work.repacked_mb / costs.forgotten_mb, 0.0);
  const double row_ends = work.boxed_output ? 0 : 1.0 * work.rows * plan.order.columns() * plan.cluster.columns;
  const double writing = load.output_mb * costs.output_mb + row_ends * costs.row_end;
  return std::max(input_mb(work, plan, load) - kept_mb, 0.0) * costs.dram_mb + contested_time(work, plan, load, costs) +
         (1 - 1 / load.tiles) * writing;
}

// The main loop overlaps with memory, but whole tiles do not with what the split ones read.
double running_time(const Work& work, const Plan& plan, const Load& load, double looping, const Costs& costs) {
  const auto beside = [&](double memory) { return std::cbrt(looping * looping * looping + memory * memory * memory); };
  const double memory = memory_time(work, plan, load, costs);
  if (load.split == 0) return beside(memory);
  const double split_part = 1 - load.waves * plan.schedule.steps() / load.steps;
  return std::lerp(beside(memory), beside(memory + strayed_time(work, plan, load, costs) / split_part), split_part);
}

double starting_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  const double repacking = work.repacked_mb > 0 ? costs.repacking + work.repacked_mb * costs.repacking_mb : 0;
  return repacking + costs.launch + (load.a_kb + load.b_kb) * costs.first_kb + plan.tile.consumers * costs.consumer +
         (plan.cluster.tiles() > 1 ? costs.multicast : 0) + (plan.one_wave ? 0 : costs.scheduling) +
         input_mb(work, plan, load) * std::min(plan.stages / load.steps, 1.0) * costs.early_mb;
}

// What a tile's stores take longer than whole boxes would.
double awkward_time(const Work& work, const Plan& plan, const Costs& costs) {
  const std::uint32_t row_bytes = plan.tile.width * work.output_bytes;
  if (work.boxed_output) return row_bytes % 128 != 0 ? costs.ragged : 0;
  const double shifting = row_bytes > 128 ? costs.strip + divide_up(row_bytes, 128U) * costs.strip_box : 0;
  return shifting + std::min(plan.tile.height(), work.rows) * costs.unboxed_row;
}

double between_tiles(const Work& work, const Plan& plan, const Load& load, double step, const Costs& costs) {
  const double hurry = std::max(1 - work.steps / hiding_steps, 0.0);
  if (plan.defers) return costs.tile + load.tile_kb * (costs.deferred_kb + hurry * costs.hurried_kb);
  const double hidden = std::min(plan.lead, work.steps) * step * costs.hidden_step;
  return costs.tile + std::max(load.tile_kb * costs.store_kb + awkward_time(work, plan, costs) - hidden, 0.0);
}

double ending_time(const Work& work, const Plan& plan, const Load& load, const Costs& costs) {
  const double per_kb = costs.last_kb + costs.last_consumer_kb / (plan.lead > 0 ? plan.tile.consumers : 1);
  const double own = load.tile_kb * per_kb + awkward_time(work, plan, costs);
  const double last_share = std::max(1 - (load.tiles - 1) * plan.schedule.workers() / plan.order.tiles(), 0.0);
  return std::hypot(own / std::sqrt(std::min(plan.cluster.depth, plan.tile.consumers)),
                    last_share * load.output_mb * costs.last_mb);
}

double joining_time(const Plan& plan, const Load& load, const Costs& costs) {
  if (plan.cluster.depth > 1) {
    return costs.exchange + plan.tile.width * (plan.cluster.depth - 1) * costs.exchange_column +
           plan.inbox_bytes() / 1024.0 * costs.exchange_kb;
  }
  if (load.split == 0) return 0;
  const double slots = std::ceil(load.sharers / load.split) + (std::fmod(load.sharers, load.split) == 0 ? 0 : 1);
  return costs.fix_up + slots * (costs.fix_up_slot + plan.tile.height() * plan.tile.width / 256.0 * costs.fix_up_kb);
}

}  // namespace

double predict_microseconds(const Work& work, const Plan& plan, const Costs& costs) {
  if (plan.stages == 0) return std::numeric_limits<double>::infinity();
  const Load load(work, plan);
  const double step = step_time(work, plan, load, costs);
  const double cut = work.cut_lines ? (load.a_kb + load.b_kb) * 8 * costs.cut_line : 0;
  const double looping =
      load.steps * step + load.tiles * cut + (load.tiles - 1) * between_tiles(work, plan, load, step, costs);
  const double block_steps = 1.0 * plan.order.tiles() * plan.cluster.tiles() * work.steps;
  const double power = block_steps * plan.tile.consumers * plan.tile.width / 128.0 * costs.column_step;
  return starting_time(work, plan, load, costs) + running_time(work, plan, load, looping, costs) + power +
         joining_time(plan, load, costs) + ending_time(work, plan, load, costs);
}

}  // namespace wg::kernels::gemms::hopper

// How long a plan takes on an H100 with a cold L2.
#pragma once

#include "gemm/hopper/plan.hpp"

namespace wg::kernels::gemms::hopper {

// In microseconds. The values here are where a fit starts. It serves to pick the quickest plan, so one fitted value by
// itself may lie far from what its name says.
struct Costs {
  double launch = 1.9;
  double first_kb = 0.012;  // of the first stage
  double consumer = 0.05;
  double multicast = 0.15;   // for meeting the cluster
  double scheduling = 0.15;  // if blocks work out their tiles, not look them up

  // What bounds one step.
  double step_column = 0.00105;  // the tensor cores, by columns of 64 rows
  double step_read_kb = 0.005;   // shared memory, by what the products read
  double step_load_kb = 0.0066;  // the way into one block
  double step_l2_mb = 0.11;      // the way out of L2
  double crowding = 0.25;        // of the idle multiprocessors, the share that is no help, as others share their way
  double step_least = 0.11;
  double latency = 0.75;  // of a load, which the stages must cover

  // Of the reads of blocks outside clusters, what merging leaves.
  double lone_share = 0.25;
  double drifted_share = 0.4;    // after the first wave
  double drifting_share = 1;     // more, as the steps go on
  double scattered_share = 0.7;  // after repacking, when blocks start wherever that has ended

  double dram_mb = 0.29;
  double contested_mb = 0.17;  // more if blocks wait for one line apart, by the logarithm of their number
  double drifting_mb = 0.04;   // the same for blocks that merge their reads, once they have drifted apart
  double early_mb = 0.03;      // the first stages wait for DRAM together
  double forgotten_mb = 60;    // of repacked operands, so many that L2 keeps none
  double column_step = 1e-4;   // products cost power, and so clock speed: by columns of 64 rows, on each multiprocessor

  // Storing, by one block's kilobytes.
  double tile = 0.2;
  double store_kb = 0.02;    // between tiles
  double hidden_step = 0.2;  // of which staggering hides this much of each step of its lead
  double deferred_kb = 0.008;
  double hurried_kb = 0.015;  // more, if the next tile has no steps to hide them
  double last_kb = 0.01;
  double last_consumer_kb = 0.01;
  double ragged = 0.03;  // for a tile that is no whole number of boxes
  double output_mb = 0.08;
  double last_mb = 0.15;  // of all the last wave's tiles

  // An output that bulk copies cannot store.
  double unboxed_row = 0.0015;
  double strip = 0.5;  // for a tile of several boxes, whose rows are shifted
  double strip_box = 0.07;
  double row_end = 4e-5;  // of any block's: a partial sector

  double exchange = 0.3;  // a cluster's sum along k
  double exchange_column = 0.0017;
  double exchange_kb = 0.005;
  double fix_up = 1.4;
  double fix_up_kb = 0.017;
  double fix_up_slot = 0.06;

  // Operands whose lines do not start on cache lines, by the part of them that crosses one in each step.
  double crossing_share = 1.1;  // of the reads, what merging leaves
  double split_sectors = 1.6;   // times step_l2_mb, if lines start inside sectors
  double cut_line = 0.0005;     // for each line that ends inside its box

  // These add the same to every plan, and serve to weigh repacking against other loops.
  double repacking = 1.65;
  double repacking_mb = 0.5;
};

// Of each main loop, as benchmarks/kernels/costs/fit_gemm_costs.cpp fitted them.
extern const Costs half_costs, byte_costs, shifting_costs, sparse_costs, realigning_costs;

// Infinite for a plan that does not fit.
[[nodiscard]] double predict_microseconds(const Work& work, const Plan& plan, const Costs& costs);

}  // namespace wg::kernels::gemms::hopper

// The cost model that chooses among plans. All times are in microseconds.
#pragma once

#include <array>

#include "dgemm/plan.hpp"

namespace wg::kernels::fp64 {

// A step is one turn of the loop over k.
struct TilingCosts {
  double start;      // launching, and the first trip to DRAM
  double step;       // of a multiprocessor that has enough blocks to be busy
  double tile;       // likewise, for setting a tile up and storing it
  double lone_step;  // of one block, however idle the rest is
  double lone_tile;
  double feed;        // a step's loads from L2, while all multiprocessors load
  double straddling;  // by what fraction loads are slower if the lines of both operands straddle cache lines
  double unpaired;    // what a step takes longer if both are copied 8 bytes at a time
  double unshared;    // by what fraction loads are slower if neighbours cannot share them: in a cluster, or dealt
  double ragged;      // by what fraction stores are slower if C's rows straddle sectors
  double read;        // a megabyte from DRAM
  double write;       // a megabyte of C, to DRAM
  double update;      // what a tile takes longer if C is read
};

struct SharedCosts {
  double absorbed;  // the megabytes of C that are still in L2 at the end
  double cluster;
  double cluster_block;
  double planes;
  double planes_megabyte;
  double fix_up;
  double fix_up_slot;          // for each other share of a 128x128 tile that the last arrival reads
  double copying;              // the least that a persistent step takes to copy 128 lines, 8 bytes at a time
  double straddling_unpaired;  // how much a line counts as straddling if it is copied 8 bytes at a time
  double straddling_sectors;   // and if it is fetched from the middle of a sector
  double update;               // a megabyte of C, from DRAM
  double refetched;            // the fraction of dealt steps' loads that go to DRAM, if blocks drift apart in k
};

struct Costs {
  SharedCosts shared;
  std::array<TilingCosts, tilings.size()> by_tiling;
};

// Fitted on an H100 by benchmarks/kernels/costs/dgemm_costs.cpp.
extern const Costs fitted_costs;

[[nodiscard]] double predict(const Work& work, const Plan& plan, const Machine& machine,
                             const Costs& costs = fitted_costs);

// The workspace is sized without knowing beta, so `reads_c` only chooses among plans that need none.
[[nodiscard]] Plan choose_plan(const Work& work, const Machine& machine, DgemmSchedule schedule);

}  // namespace wg::kernels::fp64

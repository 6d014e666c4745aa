#pragma once

#include <vector>

#include "results/model.hpp"

namespace wg::gpu {

struct Hardware {
  int compute_capability = 0;  // 90 for 9.0
  int multiprocessors = 0;
  double sm_clock_hz = 0;  // the highest
  double memory_clock_hz = 0;
  int memory_bus_bits = 0;
};

/// The limits that follow from a GPU's own figures. A rate that its compute capability does not settle is left out.
std::vector<results::Peak> peaks_of(const Hardware& hardware);

}  // namespace wg::gpu

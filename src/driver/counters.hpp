// Hardware counters from Nsight Compute. They are read in processes of their own, in which nothing is timed.
#pragma once

#include <span>

#include "driver/process.hpp"
#include "driver/settings.hpp"

namespace wg::driver {

/// Throws an InputError that says where to get Nsight Compute.
void require_nsight_compute();

/// Gives counters to the kernels of the cases that these programs measured. What goes wrong becomes a note.
void add_counters(results::Run& run, const std::vector<Program>& programs, const Settings& settings);

}  // namespace wg::driver

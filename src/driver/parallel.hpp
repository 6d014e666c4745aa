#pragma once

#include <functional>
#include <span>

#include "driver/process.hpp"

namespace wg::driver {

/// The processors that this process may use.
int available_processors();

/// Runs the programs, `jobs` at a time, and hands each one's index and whole output to `take` as it ends.
void run_in_parallel(std::span<const Program> programs, int jobs,
                     const std::function<void(std::size_t, Finished)>& take);

}  // namespace wg::driver

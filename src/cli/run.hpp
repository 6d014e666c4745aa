#pragma once

#include "cli/command.hpp"

namespace wg::cli {

/// The command line of a benchmark program that was started by hand: `run`, on the program itself.
void define_run_self(Command command);

}  // namespace wg::cli

#pragma once

#include "cli/command.hpp"
#include "import/load.hpp"

namespace wg::cli {

/// The options of every command that reads results.
inline void add_options(Command& /*command*/, import::Options& /*options*/) {}

}  // namespace wg::cli

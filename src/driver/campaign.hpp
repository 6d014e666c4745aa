// Measuring some programs, of ours or of another tool, as a value that can be handed to another process.
#pragma once

#include "driver/callbacks.hpp"
#include "driver/suite.hpp"
#include "import/options.hpp"

namespace wg::driver {

struct Campaign {
  std::vector<Program> programs;
  Selection selection;
  Settings settings;
  Stopping stopping;
  int processes = 1;
  import::Options import;  // for programs that write {results}, which are never handed on
};

using Watch = std::function<void(const Progress&)>;

/// The selected points, once for each program that has them. Throws InputError for programs that cannot list theirs.
std::vector<protocol::Point> points_of(const Campaign& campaign);

/// The run may hold more than is wanted. Throws InputError.
results::Run carry_out(const Campaign& campaign, const Wanted& wanted, const Watch& watch);

using CarryOut = std::function<results::Run(const Campaign&, const Wanted&, const Watch&)>;

}  // namespace wg::driver

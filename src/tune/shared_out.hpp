// `tune` on many GPUs. They share the glances, and one of them then runs the race and confirms the winner.
#pragma once

#include "fleet/fleet.hpp"
#include "tune/tuner.hpp"

namespace wg::tune {

/// Throws InputError, and driver::Interrupted.
Table tune_shared_out(const Options& options, fleet::Fleet& fleet, const Observe& observe);

/// `handlers`, with those for the tasks that this starts.
fleet::Handlers with_tuning_tasks(fleet::Handlers handlers);

}  // namespace wg::tune

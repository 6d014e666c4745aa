// `run` with --devices, --slurm, --shard or --resume.
#pragma once

#include "fleet/spread.hpp"

namespace wg::cli {

/// The points of this shard.
std::vector<protocol::Point> my_points(fleet::Spread& spread, const driver::Campaign& campaign);

/// Measures `points`, less those that `earlier_file` has finished if one is named. Throws InputError.
results::Run measure_shared_out(fleet::Spread& spread, const driver::Campaign& campaign,
                                const std::vector<protocol::Point>& points, const std::string& earlier_file,
                                const driver::Watch& watch);

}  // namespace wg::cli

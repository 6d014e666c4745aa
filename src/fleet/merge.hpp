// Joins runs that measured different cases.
#pragma once

#include <string>
#include <vector>

#include "results/model.hpp"

namespace wg::fleet {

/// Adds `part`'s cases, each still tied to the GPU that measured it, and whatever is new in its provenance.
void absorb(results::Run& whole, results::Run part);

/// Puts the cases in the order of their points (see driver::key_of). Those of other points come last.
void put_in_order(results::Run& run, const std::vector<std::string>& points);

struct NamedRun {
  std::string name;
  results::Run run;
};

/// The work of `merge`. Throws InputError if a shard is missing, if a case stands twice, or if the parts do not belong
/// together.
results::Run merge(std::vector<NamedRun> parts);

}  // namespace wg::fleet

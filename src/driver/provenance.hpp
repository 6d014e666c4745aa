#pragma once

#include "driver/process.hpp"
#include "results/model.hpp"

namespace wg::driver {

/// "2027-01-02", in UTC.
std::string today();

/// A run with no cases yet: today's date and our version.
results::Run new_run();
/// The same with the commit of the checkout that `program` lies in.
results::Run new_run(const Program& program);

/// Notes the rules of the run's policy that its GPU rounds had no reading for.
void note_unchecked_rules(results::Run& run);

}  // namespace wg::driver

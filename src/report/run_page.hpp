// One run, for people to read.
#pragma once

#include <string>

#include "report/table.hpp"
#include "results/model.hpp"

namespace wg::report {

/// What measured, on what and when, in one line.
std::string provenance(const results::Run& run);

/// "2.91 TB/s": the rate of the most telling count that `work` declares, or an empty string.
std::string rate(const results::Work& work, double time);

/// A table for each benchmark, then what failed and why. `details` adds each case's kernels, clock and placement.
void describe(Page& page, const results::Run& run, bool details);

/// A row for each case, with plain numbers, for spreadsheets.
Table flat_table(const results::Run& run);

}  // namespace wg::report

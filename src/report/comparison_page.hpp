// A comparison, for people to read.
#pragma once

#include <string>

#include "report/table.hpp"
#include "verdict/comparison.hpp"

namespace wg::report {

/// The summary, then the worst rows: few enough for a screen or a pull-request comment, unless `all_rows` is set.
void describe(Page& page, const verdict::Comparison& comparison, bool all_rows);

/// "+5.12% [+4.50%, +5.74%] against a margin of 2.0%; reason"
std::string finding(const verdict::Row& row);

/// "1.536 µs", or "31875 GFLOPS".
std::string figure(double value, std::string_view unit);

}  // namespace wg::report

// A comparison, for programs to read. Each form holds every row.
#pragma once

#include <string>

#include "report/table.hpp"
#include "support/json_writer.hpp"
#include "verdict/comparison.hpp"

namespace wg::report {

std::string to_json(const verdict::Comparison& comparison);
Table flat_table(const verdict::Comparison& comparison);

/// A row that fails is a failure, and one that is inconclusive an error.
std::string to_junit(const verdict::Comparison& comparison);

/// Writes the keys id, benchmark, variant and axes into an open object.
void write_name(json::Writer& out, const verdict::CaseName& name);

/// A number with all its digits, or an empty cell.
Cell number_cell(std::optional<double> value);

}  // namespace wg::report

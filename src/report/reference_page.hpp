// Kernels beside their references, in each output format.
#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "verdict/reference.hpp"

namespace wg::report {

/// A table of the cases, then the geomeans.
void describe(Page& page, const std::vector<verdict::ReferenceRow>& rows);

std::string to_json(const std::vector<verdict::ReferenceRow>& rows);
Table flat_table(const std::vector<verdict::ReferenceRow>& rows);

}  // namespace wg::report

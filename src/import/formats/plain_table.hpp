// Any table of parameters and results, such as the CSV of Triton's perf_report.
#pragma once

#include <string_view>

#include "import/options.hpp"
#include "import/tables/sheet.hpp"
#include "results/model.hpp"

namespace wg::import {

/// `rows` is on its first row. `known_axes` are titles of parameters, of which there may be more.
results::Run read_plain_rows(Rows& rows, const Options& options, const std::vector<std::string>& known_axes = {});

results::Run read_plain_text(std::string_view text, TableStart start, const Options& options);

}  // namespace wg::import

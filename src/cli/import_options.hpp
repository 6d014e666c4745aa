#pragma once

#include "cli/command.hpp"
#include "import/load.hpp"
#include "import/unit.hpp"
#include "support/text.hpp"

namespace wg::cli {

/// The options of every command that reads results.
inline void add_options(Command& command, import::Options& options) {
  const auto add_columns = [&](const std::string& names, std::vector<std::string>& columns, const std::string& help) {
    command.add(names, help, true, Presence::optional, [&columns](const std::string& list) {
      for (const std::string_view column : text::split(list, ',')) columns.emplace_back(text::trim(column));
    });
  };
  command.add("--unit UNIT", "The unit of values that state none: s, ms, us, ns, or a rate such as GB/s", false,
              Presence::optional, [&options](const std::string& unit) { import::given_unit(options.unit = unit); });
  add_columns("--axes A,B", options.axes, "A table's columns of parameters");
  add_columns("--values A,B", options.values, "A table's columns of results");
  command.option("--series COLUMN", options.series, "A table's column that names each row's variant");
  command.option("--speedup COLUMN", options.speedup, "A table's column of speedups over a rival that has no rows");
  command.option("--decimal MARK", options.decimal, "How a table's 1.234 or 1,234 reads: point or comma");
}

}  // namespace wg::cli

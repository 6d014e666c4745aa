// Decides what each column of a plain table is for. docs/formats.md gives the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/options.hpp"
#include "import/tables/rows.hpp"
#include "import/unit.hpp"

namespace wg::import {

struct MetricColumn {
  std::size_t column = 0;
  std::string name;
  Unit unit{.name = ""};
  bool may_be_parameter = false;  // repetitions that differ in it may be different cases
};

struct ValueColumn {
  std::size_t column = 0;
  std::string variant;
  std::optional<Unit> unit;  // absent: each row states its own
  std::optional<MetricColumn> deviation;
  std::vector<MetricColumn> metrics;
};

struct Roles {
  ColumnIndex benchmark, series, unit, speedup;
  std::vector<std::size_t> axes, facts;
  std::vector<ValueColumn> values;
  std::vector<std::string> notes;
};

/// Throws an InputError that names the option to give where the table leaves a doubt.
Roles assign_roles(Rows& rows, const Options& options, const std::vector<std::string>& known_axes);

}  // namespace wg::import

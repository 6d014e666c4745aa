// What a plain table's column looks like, by its title and its first cells.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/tables/rows.hpp"
#include "import/unit.hpp"

namespace wg::import {

/// In the order in which one is chosen to stand for a series. A spread never is.
enum class Statistic { mean, median, minimum, other, deviation, spread };

struct Profile {
  std::string name;          // the title without its unit
  std::string stem;          // the name without words such as "min" and "time": equal for the columns of one series
  std::optional<Unit> unit;  // in the title
  Statistic statistic = Statistic::mean;
  bool names_time = false;     // as "latency" does
  bool names_outcome = false;  // as "speedup" does

  bool names_rate = false;     // as "throughput" does
  bool names_setting = false;  // as "timeout" does

  bool is_empty = true;
  bool is_numeric = false;    // most of its cells are numbers
  bool has_fraction = false;  // some are not whole
  bool has_point = false;     // some are written with decimals, if only zeros
  bool has_noise = false;     // some have more digits than people choose for a parameter
  bool is_sweep = false;      // its few values recur, or are all round
  bool is_round = false;      // all are whole, or have two digits
  bool has_units = false;     // as in "3.5 us"
  bool holds_units = false;   // as in "us"
};

std::vector<Profile> profile_columns(Rows& rows);

/// Whether a title has a unit or names a time.
bool names_result(const Column& column);

/// Splits "3.5 us" into "3.5" and "us".
std::pair<std::string_view, std::string_view> split_figure(std::string_view cell);

/// Whether a row's first cell says that it sums up the others.
bool is_total(std::string_view cell);

/// Whether a cell says that there is no value: "", "n/a", "OOM".
bool is_missing(std::string_view cell);

}  // namespace wg::import

// One side of a comparison, whatever its source: a results file, a folder of them, a baselines file or a live program.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/model.hpp"
#include "stats/significance.hpp"

namespace wg::verdict {

struct CaseName {
  std::string benchmark;
  std::string variant;
  results::Labels axes;

  static CaseName of(const results::Case& measured) { return {measured.benchmark, measured.variant, measured.axes}; }
  std::string id() const { return results::id(benchmark, variant, axes); }
  /// With large powers of two written as "2^28".
  std::string short_id() const;
  /// The same for two names that differ only in the order of their axes.
  std::string key() const;
  /// The key of the benchmark at these axis values, which all its variants share.
  std::string point() const { return CaseName{benchmark, "", axes}.key(); }
  /// Is `pattern` this id in either form, its benchmark, or its benchmark/variant? `*` stands for any text.
  bool matches(std::string_view pattern) const;
  /// True also where there are no patterns.
  bool matches_any(const std::vector<std::string>& patterns) const;
};

/// The points (see CaseName::point) that need more rounds. Absent means all.
using OpenPoints = std::optional<std::set<std::string>>;

/// How a case was measured.
struct Method {
  std::string tool;
  std::string device;  // the model; empty if unknown
  std::string card;
  std::string unit = "s";
  bool higher_is_better = false;
  results::Timer timer = results::Timer::foreign;
  std::optional<results::Mode> mode;
  std::optional<results::Cache> cache;
  bool too_long_for_burst = false;
  bool maybe_power_capped = false;

  static Method of(const results::Run& run, const results::Case& measured);
};

/// Why figures measured in these two ways cannot be compared, or an empty string. `ratio` is that of the figures.
std::string mismatch(const Method& old, const Method& now, double ratio, bool across_devices);

struct Measurement {
  CaseName name;
  results::Status status = results::Status::ok;
  std::string reason;
  Method method;
  std::optional<double> margin;

  // Values are in the method's unit. Variances are those of their logarithms.
  stats::Estimate busy;
  std::optional<stats::Estimate> span;
  std::optional<double> controlled;  // the busy time corrected for clock and ramp, where a source gives it
  int processes = 0;                 // 0 where unknown

  // Evidence for an explanation.
  std::vector<results::Kernel> kernels;  // under their bare names
  std::optional<double> clock_mhz;

  /// A set-up that fails or skips names no variant, and stands for all of them.
  bool stops_point() const { return name.variant.empty() && status != results::Status::ok; }
};

struct Side {
  std::vector<Measurement> cases;
  results::Labels setting;  // device, tool, driver, toolkit and libraries
  std::string commit, date;
  std::size_t runs = 1;
  std::vector<std::string> notes;
};

/// Joins repeated runs. A case that failed in any of them has failed.
Side side_of(std::span<const results::Run> runs);

}  // namespace wg::verdict

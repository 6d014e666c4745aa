// The baselines.json of gates on programs that only print their results: a throughput for each config of each kernel.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/json_reader.hpp"
#include "verdict/comparison.hpp"
#include "verdict/printed_result.hpp"

namespace wg::verdict {

struct Config {
  std::string kernel;  // a source path
  std::string key;     // the program's arguments, joined by '_'
  std::string exe;     // may be empty
  LineChoice line;
  std::string gated = "gflops";  // the key of the figure: gflops, tops or, if it has neither, ms
  std::optional<double> baseline;
  std::optional<double> tolerance;
  std::optional<double> clock_lock;  // MHz
  results::Policy valid_when;

  CaseName name() const { return {.benchmark = kernel, .axes = {{"config", key}}}; }
};

struct PrintingBaselines {
  std::string platform, recorded_date;
  std::vector<Config> configs;
};

/// Throws InputError.
PrintingBaselines read_printing_baselines(json::Value root);

/// What came of running one config's program.
struct ConfigRuns {
  const Config* config = nullptr;
  results::Status status = results::Status::ok;
  std::string reason;
  std::vector<PrintedResult> valid;

  /// The median of the gated figure.
  Measurement measurement() const;
};

/// These files keep no spread, so the median alone decides: SLOW is a throughput below 1 - tolerance of the baseline.
/// `rules.margin` is the tolerance of a config that has none.
Comparison judge(const PrintingBaselines& baselines, const Side& measured, const Rules& rules);

/// The file with new figures for the configs that are ok, and `date`. All else stays, in its order.
std::string rerecord(json::Value root, const std::vector<ConfigRuns>& measured, const std::string& date,
                     const std::optional<std::string>& note);

}  // namespace wg::verdict

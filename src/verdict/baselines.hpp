// Warpgauge's own baselines: one file for each GPU model, one line for each case. docs/gating.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/model.hpp"
#include "support/json_reader.hpp"
#include "verdict/measurement.hpp"

namespace wg::verdict {

/// What to measure, so that the gate repeats the recording. Lists are as on the command line of `run`.
struct Recipe {
  std::vector<std::string> programs, arguments;
  std::vector<std::string> benchmarks, filters, axes, variants;
  results::Mode mode = results::Mode::burst;
  results::Cache cache = results::Cache::cold;
  std::optional<results::Timer> timer;

  bool operator==(const Recipe&) const = default;
};

struct Baseline {
  CaseName name;
  Method method;  // its device is the file's
  double value = 0;
  double interval = 0;  // half the width of the 95% interval, as a fraction
  std::optional<double> span, span_interval, controlled;
  std::string date;
  std::vector<results::Kernel> kernels;
  std::optional<double> clock_mhz;

  // These are the user's, and outlast a recording.
  std::optional<double> tolerance;
  std::optional<results::Policy> valid_when;
  std::string note;
};

struct Baselines {
  std::string device;
  std::string recorded_date, previous_recorded_date;
  std::string commit;
  std::string note;
  results::Labels toolchain;
  Recipe recipe;
  results::Policy default_valid_when;
  std::vector<Baseline> cases;
};

std::string to_json(const Baselines& baselines);

/// Throws InputError, also for a key that it does not know: a misspelt tolerance must not go unnoticed.
Baselines read_baselines(json::Value root);

Side side_of(const Baselines& baselines);

/// What a recording did, by case id.
struct Recording {
  std::vector<std::string> recorded, removed;
  std::vector<Measurement> left_out;  // not ok; an earlier baseline stays
  std::vector<std::string> notes;
};

struct Occasion {
  std::vector<std::string> cases;  // patterns; none means all, and dates the file too
  std::string date;
  std::optional<std::string> note;
};

/// Takes the measurements that are ok, and drops the baselines of selected cases that no longer exist. Throws
/// InputError if they come from another GPU model.
Recording record(const Side& measured, const Occasion& occasion, Baselines& baselines);

}  // namespace wg::verdict

// What `tune` found, and its file.
#pragma once

#include "report/table.hpp"
#include "results/model.hpp"
#include "verdict/comparison.hpp"

namespace wg::tune {

enum class Outcome {
  tuned,
  trade_off,  // quicker overall, and slower on some workload
  no_gain,
  failed,      // the baseline does not work, so nothing was searched
  unmeasured,  // it was skipped, or the machine was unfit
};
constexpr auto names_of(Outcome /*tag*/) { return std::array{"TUNED", "TRADE-OFF", "NO GAIN", "FAILED", "UNMEASURED"}; }

/// A geometric mean over the workloads, with its 95% interval. -0.2 is 20% less time than the baseline takes.
struct Overall {
  double change = 0, low = 0, high = 0;
};

struct Workload {
  results::Labels axes;
  double baseline_time = 0, time = 0;
  double change = 0;
  std::optional<double> span_change;
  verdict::Verdict verdict = verdict::Verdict::unsure;  // SLOW also where only the span is
};

struct Dropped {
  results::Labels parameters;
  results::Status status = results::Status::failed;
  std::string reason;
};

struct Tuning {
  std::string benchmark, variant;
  results::Labels axes;  // those of --per
  Outcome outcome = Outcome::no_gain;
  std::string reason;
  results::Labels parameters;  // what to use: the challenger's if it gains, and else the baseline's
  results::Labels baseline;

  results::Labels challenger;  // the candidate that the next three compare with the baseline; may be empty
  std::optional<Overall> busy, span;
  std::vector<Workload> workloads;

  std::uint64_t candidates = 0, tried = 0, identical = 0;
  std::vector<Dropped> dropped;
  std::vector<std::string> dead_parameters;
  std::vector<std::string> notes;
};

struct Cost {
  int rounds = 0;
  double measuring_seconds = 0;  // with the starting of processes, and summed over the GPUs
  double building_seconds = 0;

  void operator+=(const Cost& more);
};

struct Table {
  results::Run provenance;  // with no cases
  std::vector<Tuning> rows;
  Cost cost;
  int resumed_trials = 0;

  ExitCode exit_code() const;
};

std::string to_json(const Table& table);
/// For what to_json() has just written.
Table table_from_json(std::string text);
void describe(report::Page& page, const Table& table);
/// A row for each tuning, and a column for each axis and parameter.
report::Table flat_table(const Table& table);

}  // namespace wg::tune

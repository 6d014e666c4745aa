// Judges two sides, case by case. docs/verdicts.md states the rules.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "verdict/measurement.hpp"

namespace wg::verdict {

/// In the order in which a reader should see them.
enum class Verdict { failed, slow, missing, invalid, fast, unsure, added, skipped, same };
constexpr auto names_of(Verdict /*tag*/) {
  return std::array{"FAILED", "SLOW", "MISSING", "INVALID", "FAST", "UNSURE", "NEW", "SKIPPED", "SAME"};
}

struct CaseMargin {
  std::string pattern;
  double margin = 0;
};

struct Rules {
  double margin = 0.02;
  std::vector<CaseMargin> case_margins;  // the last that matches wins, also over a case's own margin
  double span_margin = 0.05;
  bool across_devices = false;
  int looks = 1;  // how often the same cases may be judged as their rounds come in; the risk is shared among these
};

/// How one quantity changed. Fractions are of the old time, so +0.05 is 5% slower.
struct Change {
  double old_value = 0;
  double new_value = 0;
  stats::Estimate log_ratio;
  double margin = 0;
  double resolution = 0;  // the timer's, as a fraction

  Verdict verdict = Verdict::unsure;
  double low = 0, high = 0;  // the 95% interval

  /// Sets both values, and the log ratio that they give.
  void set_values(double old, double now, bool higher_is_better);
  double fraction() const;
  /// What counts as SAME.
  double band() const { return margin + resolution; }
  bool may_hide_slowdown() const { return verdict == Verdict::unsure && high > band(); }
};

struct Row {
  CaseName name;
  Verdict verdict = Verdict::unsure;  // SLOW also where only the span is
  std::string reason;
  std::string explanation;  // what differs between the sides, where the time does
  std::string unit = "s";
  std::optional<Change> busy;  // present where the sides could be compared
  std::optional<Change> span;
  int processes = 0;  // on the side that has fewer

  ExitCode exit_code() const;
};

struct Comparison {
  std::vector<Row> rows;
  Rules rules;
  std::string old_origin, new_origin;
  results::Labels shared_setting;
  std::vector<std::string> differences;  // "driver: 570.1 → 580.6"
  std::vector<std::string> notes;

  ExitCode exit_code() const;
};

/// Pairs the cases. Rows that can be compared get their changes and await `decide`; the others get their verdicts.
Comparison match(const Side& old, const Side& now, const Rules& rules);

/// Gives each row that has a change its interval and verdict.
void decide(Comparison& comparison);

Comparison compare(const Side& old, const Side& now, const Rules& rules);

}  // namespace wg::verdict

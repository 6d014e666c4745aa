// Finds the quickest candidates of a space. It does no I/O. docs/tuning.md describes the steps.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <span>

#include "tune/space.hpp"

namespace wg::tune {

/// One round of a candidate on every workload.
struct Trial {
  results::Status status = results::Status::ok;
  std::string reason;    // for any other status
  double log_time = 0;   // the mean over the workloads
  std::string identity;  // candidates with the same one do the same work; empty if that is unknown
};

/// A glance has few launches, and is a candidate's first round.
enum class Effort { glance, full };

/// Returns a trial of each candidate, in their order.
using Measure = std::function<std::vector<Trial>(std::span<const Candidate>, Effort)>;

struct Record {
  Trial trial;  // the first, or the one that failed
  std::vector<double> log_times;
  bool is_twin = false;  // of a candidate that came before it

  bool competes() const { return trial.status == results::Status::ok && !is_twin; }
  double mean() const;
};

struct Limits {
  bool exhaustive = false;  // glance at every candidate
  int most_candidates = 5000;
  bool shared_out = false;  // many GPUs glance at once, with no search to guide them

  /// How many of the scattered candidates are sure to get a glance.
  std::uint64_t swept(const Space& space) const;
};

struct Findings {
  std::map<Candidate, Record> records;  // of the candidates tried
  std::vector<Candidate> ranking;       // of those that compete, the winner first
  bool reached_limit = false;
};

/// The same trials lead to the same requests, so a search is resumed by answering them from a record.
Findings search(const Space& space, const Limits& limits, const Measure& measure);

/// The parameters that made no difference to the work done, wherever two candidates differed in nothing else.
std::vector<std::string> dead_parameters(const Space& space, const Findings& findings);

}  // namespace wg::tune

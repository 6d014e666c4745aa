// Measures the candidates of one job.
#pragma once

#include "tune/job.hpp"
#include "tune/journal.hpp"
#include "tune/lab.hpp"
#include "verdict/comparison.hpp"

namespace wg::tune {

/// A candidate's first round. All have the same inputs, so that the same work has the same arguments.
Lab::Order glance(protocol::Point point, std::string variant);

class Trials {
 public:
  /// `surveyed` is a fresh round of the baseline. If that has changed, what the journal holds is not used.
  Trials(const Job& job, Builder& builder, Lab& lab, Journal& journal, const std::vector<results::Case>& surveyed,
         std::function<void(const std::string&)> announce);

  /// From now on, times are relative to the baseline's on this GPU, so that they compare with another GPU's.
  void calibrate();

  std::vector<Trial> measure(std::span<const Candidate> candidates, Effort effort);

  /// Judges `challenger` against the baseline on each workload, by fresh rounds taken in pairs.
  verdict::Comparison duel(Candidate challenger, double margin);

 private:
  const Build& build_of(Candidate candidate) const { return builder_.built(job_.space.macros(candidate)); }
  void build(std::span<const Candidate> candidates);
  void start(std::span<const Candidate> candidates);
  /// Candidates with the same one run the same program on the same axes.
  std::string host_identity(Candidate candidate) const;
  Trial try_once(Candidate candidate, Effort effort);
  void add_round(results::Case& so_far, Candidate candidate, const protocol::Point& workload, bool sustained);

  const Job& job_;
  Builder& builder_;
  Lab& lab_;
  Journal& journal_;
  std::function<void(const std::string&)> announce_;
  std::string search_;
  std::map<std::string, Trial> glances_;  // by host identity
  double baseline_log_time_ = 0;
  int round_ = 1;
};

}  // namespace wg::tune

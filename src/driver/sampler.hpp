#pragma once

#include "driver/settings.hpp"
#include "protocol/messages.hpp"

namespace wg::driver {

/// Gathers the rounds of one point from one build. It applies the validity policy, and lengthens the rests while the
/// GPU is at its power cap. It does no I/O, and leaves to its user when to stop.
class Sampler {
 public:
  Sampler(protocol::Point point, Settings settings);

  protocol::Request next_request() const { return request_; }
  void add(protocol::Reply reply);

  /// Whether any variant can still gain rounds. Not so once each has failed, was skipped or has used up its retries.
  bool active() const;

  /// Each variant so far. One is `invalid` if it has no valid round, or if its retries ran out before it had
  /// `min_rounds`.
  std::vector<results::Case> cases(int min_rounds) const;

  /// The variants that can still gain rounds.
  std::vector<const results::Case*> live() const;

 private:
  void merge(results::Case fresh);
  void adapt_to_power_cap(double launch_seconds);
  bool out_of_retries(const results::Case& measured) const;

  Settings settings_;
  protocol::Request request_;
  std::vector<results::Case> cases_;
  bool ended_ = false;  // the point as a whole failed, was skipped or has no variant to measure
};

/// Adds what a worker measures on to a run's provenance.
void record(results::Run& run, const protocol::Environment& environment);

}  // namespace wg::driver

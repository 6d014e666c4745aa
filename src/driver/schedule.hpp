#pragma once

#include "driver/sampler.hpp"

namespace wg::driver {

/// The metric that holds a case's share of the wall-clock time spent on its point.
inline constexpr std::string_view measuring_metric = "measuring";

inline constexpr const char* not_reached = "the run was stopped before it was measured";

/// Whether a case of a stopped run had yet to get all its rounds, or any.
bool is_unfinished(const results::Case& measured);

/// The order in which `run` measures rounds. It does no I/O.
///
/// A GPU's speed drifts over tenths of a second, so rounds taken back to back agree more than they should. Points
/// therefore take turns, in groups that are large enough to spread each one's rounds out in time.
class Schedule {
 public:
  static constexpr double turn_seconds = 0.25;  // a group grows until one turn of all its points takes this long
  static constexpr std::size_t largest_group = 32;

  Schedule(std::vector<protocol::Point> points, Settings settings, Stopping stopping);

  /// The next round to measure, or nothing once all are done. Answer it with add().
  std::optional<protocol::Request> next();
  void add(protocol::Reply reply, double seconds);

  /// With a fraction for each point that is under way.
  double points_done() const;
  /// The results so far, in the order of the points. A point that has had no round is `invalid`.
  std::vector<results::Case> cases() const;

 private:
  struct Member {
    Sampler sampler;
    int rounds = 0;
    double seconds = 0;
  };

  bool wants_round(const Member& member) const;
  bool group_has_room() const;
  void add_cases(const Member& member, std::vector<results::Case>& all) const;

  std::vector<protocol::Point> points_;
  Settings settings_;
  Stopping stopping_;
  std::size_t started_ = 0;  // points in this group and earlier ones
  std::vector<results::Case> finished_;
  std::vector<Member> group_;
  std::size_t turn_ = 0;  // the member that is next, or being measured
  int groups_ = 0;
};

}  // namespace wg::driver

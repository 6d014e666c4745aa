// One round of one point: set-up, warm-up, a timed burst of each variant, and the checks.
#pragma once

#include <functional>

#include "worker/pacing.hpp"
#include "worker/setup.hpp"

namespace wg::worker {

/// The process cannot go on after what the last announced stage did.
class Fatal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the rounds of one point have found out so far.
struct PointState {
  struct Variant {
    gpu::Habits habits;
    std::optional<double> seconds;  // of one launch
    ClockGuard clock_guard;
  };

  detail::Kept kept;
  std::map<std::string, Variant> variants;
  std::vector<double> output_scales;
};

using SetUp = detail::Function<Case&>;
using Announce = std::function<void(const protocol::Stage&)>;

/// A benchmark's faults come back as failed cases. Throws Fatal.
protocol::Reply measure_round(const protocol::Request& request, const SetUp& set_up, Arena& arena, PointState& state,
                              const Announce& announce);

}  // namespace wg::worker

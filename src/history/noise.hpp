// How much each case varies from one run to the next, for a gate to judge by.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "history/model.hpp"
#include "stats/variance.hpp"

namespace wg::history {

class KnownNoise {
 public:
  explicit KnownNoise(const History& history);

  /// Replaces what is assumed of each case's noise by what its runs show, and notes for how many that was possible.
  void apply(verdict::Side& side) const;

 private:
  using Key = std::tuple<std::string, std::string, std::string, std::string>;  // case, device, method, unit
  std::map<Key, stats::Variance> variances_;
};

}  // namespace wg::history

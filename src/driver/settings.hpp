#pragma once

#include "protocol/messages.hpp"

namespace wg::driver {

/// How each round is measured, and which rounds count.
struct Settings {
  protocol::GpuChoice gpu;
  std::vector<std::string> variants;  // patterns; none means all
  results::Mode mode = results::Mode::burst;
  results::Cache cache = results::Cache::cold;
  int launches = 24;
  results::Policy valid_when;
  int retries = 12;         // invalid rounds that a variant may have
  double time_limit = 120;  // seconds without a sign of life from a worker
};

/// When `run` has measured a case enough.
struct Stopping {
  double precision = 0.003;  // half the width of the 95% interval, relative to the mean
  int min_rounds = 6;
  int max_rounds = 40;
  double max_seconds = 2;  // for each point; it yields to min_rounds
};

}  // namespace wg::driver

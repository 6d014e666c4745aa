// Measures in the calling process, for one-line calls from Python. Nothing isolates a crash or a hang.
#pragma once

#include "driver/settings.hpp"
#include "verdict/paired.hpp"
#include "worker/round.hpp"

namespace wg::local {

struct Job {
  protocol::Point point;
  const worker::SetUp& set_up;
  driver::Settings settings;
};

// Both calls throw worker::Fatal if the GPU's context was spoilt. Calls from several threads take turns.

/// The set-up has one variant, whose name is dropped.
results::Run measure(const Job& job, const driver::Stopping& stopping);

/// Judges the set-up's variant "new" against its variant "old", in interleaved rounds.
verdict::Comparison compare(const Job& job, verdict::Rules rules);

}  // namespace wg::local

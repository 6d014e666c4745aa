// The benchmarks that this program defines.
#pragma once

#include <warpgauge/benchmark.hpp>

#include "protocol/messages.hpp"

namespace wg::detail {

struct Definition {
  protocol::Benchmark benchmark;
  Function<Case&> setup;
  std::string fault;  // found while it was defined, which is too early to throw
};

}  // namespace wg::detail

namespace wg::worker {

/// Throws InputError if a definition is faulty.
std::vector<protocol::Benchmark> catalog();

const detail::Definition& definition_of(const std::string& benchmark);

}  // namespace wg::worker

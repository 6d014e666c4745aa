// How long a plan takes on an H100. Other GPUs are assumed to rank plans alike. Pure: it needs no GPU.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "groupnorm/plan.hpp"
#include "groupnorm/small/plan.hpp"

namespace wg::kernels::groupnorm {

// The last three overlap, so they add like the sides of a box.
enum class Limit : std::uint8_t {
  fixed,    // what overlaps with nothing
  memory,   // DRAM and L2
  issue,    // the instructions of the busiest multiprocessor
  latency,  // those of one warp, in a row
};

struct Term {
  Limit limit;
  const char* name;
  double microseconds;  // for an amount of one. benchmarks/kernels/costs/groupnorm_costs.cpp finds these.
  double amount;
};

using Terms = std::vector<Term>;

[[nodiscard]] Terms terms_of(const Problem& problem, const Device& device, const Plan& plan);
[[nodiscard]] Terms terms_of(const Problem& problem, const Device& device, const small::Plan& plan);

[[nodiscard]] inline double microseconds_of(const Terms& terms) {
  std::array<double, 4> sums{};
  for (const Term& term : terms) sums[static_cast<std::size_t>(term.limit)] += term.microseconds * term.amount;
  const auto [fixed, memory, issue, latency] = sums;
  return fixed + std::hypot(memory, issue, latency);
}

template <class SomePlan>
[[nodiscard]] double predict_microseconds(const Problem& problem, const Device& device, const SomePlan& plan) {
  return microseconds_of(terms_of(problem, device, plan));
}

}  // namespace wg::kernels::groupnorm

// Usage: fleet_simulation RESULTS...
//
// How busy many GPUs would be on the cases of these runs. The real scheduler makes the shards, from timings that are
// each off by a random factor, and each GPU takes the next shard when it is free.
#include <algorithm>
#include <iostream>
#include <random>

#include "fleet/balance.hpp"
#include "import/load.hpp"
#include "support/text.hpp"

namespace {

using wg::fleet::Costs;

constexpr int trials = 200;
constexpr double timing_error = 0.1;    // the standard deviation of its logarithm
constexpr double start_seconds = 0.45;  // of a benchmark program on an H100, its exit included

struct Share {
  double busy = 0;       // a GPU has a shard
  double measuring = 0;  // and that shard is past its start
};

Share simulate(const Costs& actual, const Costs& earlier, std::size_t gpus) {
  std::vector<std::string> units;
  for (const auto& [unit, seconds] : actual) units.push_back(unit);
  std::vector<double> free_at(gpus);
  Share sum;
  for (const wg::fleet::Shard& shard : wg::fleet::shards_for(units, earlier, gpus)) {
    double seconds = 0;
    for (const std::string& unit : shard) seconds += actual.at(unit);
    *std::ranges::min_element(free_at) += start_seconds + seconds;
    sum.busy += start_seconds + seconds;
    sum.measuring += seconds;
  }
  const double held = std::ranges::max(free_at) * static_cast<double>(gpus);
  return {.busy = sum.busy / held, .measuring = sum.measuring / held};
}

}  // namespace

int main(int argc, char** argv) {
  Costs actual;
  for (int i = 1; i < argc; ++i) actual.merge(wg::fleet::costs_of(wg::import::load(argv[i])));
  if (actual.empty()) return std::cerr << "usage: fleet_simulation RESULTS...\n", 3;
  double total = 0;
  for (const auto& [unit, seconds] : actual) total += seconds;
  std::cout << wg::text::format("{} cases, {:.0f} s on one GPU. Simulated:\n", actual.size(), total);

  std::mt19937 random(1);
  std::lognormal_distribution error(0.0, timing_error);
  for (const std::size_t gpus : {8U, 64U}) {
    std::vector<Share> shares;
    for (int trial = 0; trial < trials; ++trial) {
      Costs earlier = actual;
      for (auto& [unit, seconds] : earlier) seconds *= error(random);
      shares.push_back(simulate(actual, earlier, gpus));
    }
    std::ranges::sort(shares, {}, &Share::busy);
    const Share median = shares[trials / 2], blind = simulate(actual, {}, gpus);
    std::cout << wg::text::format(
        "{:2} GPUs, with timings: {:.1f}% busy (worst of {}: {:.1f}%), {:.1f}% measuring; without: {:.1f}% and "
        "{:.1f}%\n",
        gpus, 100 * median.busy, trials, 100 * shares.front().busy, 100 * median.measuring, 100 * blind.busy,
        100 * blind.measuring);
  }
}

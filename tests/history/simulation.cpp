#include "simulation.hpp"

#include <cmath>
#include <random>

#include "history/changes.hpp"

namespace wg::history {
namespace {

Trend draw(const Simulation& simulation, int step_at, std::mt19937_64& random) {
  std::normal_distribution<double> normal;
  std::bernoulli_distribution spike(simulation.spike_rate), upwards;
  const double rho = simulation.correlation, fresh = std::sqrt(1 - rho * rho);
  const double scale = simulation.noise_is_innovation ? 1 / fresh : 1;
  const double step = upwards(random) ? simulation.step : -simulation.step;
  Trend trend;
  double noise = normal(random);
  for (int run = 0; run < simulation.points; ++run) {
    noise = rho * noise + fresh * normal(random);
    const double deviations = scale * noise + (spike(random) ? 10 : 0) + (run >= step_at ? step : 0);
    trend.points.push_back(
        {.run = static_cast<std::uint32_t>(run), .value = 1e-4 * (1 + simulated_noise * deviations)});
  }
  return trend;
}

}  // namespace

Outcomes simulate(const Simulation& simulation, int count, std::uint64_t seed, bool together) {
  std::mt19937_64 random(seed);
  History history{.runs = std::vector<StoredRun>(static_cast<std::size_t>(simulation.points))};
  std::vector<int> truths;
  std::vector<Course> courses;
  for (int series = 0; series < count; ++series) {
    truths.push_back(std::uniform_int_distribution(simulation.points / 4, simulation.points * 3 / 4)(random));
    history.trends.push_back(draw(simulation, truths.back(), random));
    if (together && series + 1 < count) continue;
    const Findings findings = analyze(history);
    courses.insert(courses.end(), findings.courses.begin(), findings.courses.end());
    history.trends.clear();
  }

  double alarms = 0, single = 0, placed = 0, covered = 0;
  for (std::size_t series = 0; series < courses.size(); ++series) {
    const auto& steps = courses[series].steps;
    alarms += steps.empty() ? 0 : 1;
    if (steps.size() != 1) continue;
    const Place place = steps.front().place;
    const std::int64_t truth = truths[series];
    single += 1;
    placed += std::abs(place.likeliest - truth) <= 5 ? 1 : 0;
    covered += place.last_before < truth && truth <= place.first_after ? 1 : 0;
  }
  return {.alarms = alarms / count, .placed = placed / count, .covered = single > 0 ? covered / single : 0};
}

}  // namespace wg::history

#include "simulation.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "driver/stopping.hpp"
#include "verdict/paired.hpp"

namespace wg::simulation {
namespace {

using results::Run;
using verdict::Verdict;

constexpr int launches = 24;
constexpr int rounds_in_a_run = 6;
constexpr int pairs = 5;

class Device {
 public:
  Device(const Experiment& experiment, std::uint64_t seed) : noise_(experiment.noise), random_(seed) {
    for (int index = 0; index < experiment.cases; ++index) {
      const double time = 5e-6 * std::pow(200, uniform());
      const double offset =
          noise_ == Noise::offsets ? 0.007 * std::exp(0.5 * normal()) : std::hypot(0.002, 20e-9 / time);
      kernels_.push_back({.time = time, .offset = offset});
      blank_.cases.push_back({.benchmark = std::to_string(index), .timer = results::Timer::cupti});
    }
  }

  const Run& blank_run() const { return blank_; }

  /// A new process's offset for each case, with the planted slowdown of the first.
  std::vector<double> start_process(double slowdown) {
    const double shared = noise_ == Noise::offsets ? 0.007 * normal() : 0;
    std::vector<double> factors;
    factors.reserve(kernels_.size());
    for (const Kernel& kernel : kernels_) factors.push_back(1 + shared + kernel.offset * normal());
    factors[0] *= 1 + slowdown;
    return factors;
  }

  void add_round(Run& run, std::size_t index, int process, const std::vector<double>& factors) {
    constexpr double memory = 0.5;
    if (noise_ == Noise::drifting) drift_ = memory * drift_ + 0.01 * normal();
    const double time = kernels_[index].time * factors[index];
    const auto [placement, launch_sd] = round_noise(time);
    const double mean = time * (1 + drift_ + placement + launch_sd * normal() / std::sqrt(launches));
    run.cases[index].rounds.push_back(
        {.process = process, .busy = {.mean = mean, .sd = time * launch_sd, .count = launches}});
  }

  /// An H100 is measured until `run` would stop. The worse kinds get its fewest rounds, which is harder to judge.
  bool wants_rounds(const results::Case& measured) const {
    const driver::Stopping stopping;
    return noise_ == Noise::h100 && std::ssize(measured.rounds) + rounds_in_a_run <= stopping.max_rounds &&
           !driver::is_precise(measured, stopping.precision);
  }

  bool coin() { return uniform() < 0.5; }

 private:
  struct Kernel {
    double time, offset;
  };

  double uniform() { return std::generate_canonical<double, 53>(random_); }
  double normal() { return normal_(random_); }

  std::pair<double, double> round_noise(double time) {
    switch (noise_) {
      case Noise::gaussian: return {0.02 * normal(), 0.01};
      case Noise::skewed: return {-0.02 * std::log(1 - uniform()), 0.01};
      case Noise::two_mode: return {uniform() < 0.2 ? 0.03 : 0, 0.2 * std::sqrt(0.2 * 0.8)};
      case Noise::h100: return {std::clamp(250e-9 / time, 0.002, 0.015) * normal(), 0.01};
      default: return {0.005 * normal(), 0.01};
    }
  }

  Noise noise_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  std::vector<Kernel> kernels_;
  Run blank_;
  double drift_ = 0;
};

verdict::Side measure_side(Device& device, int processes, double slowdown) {
  std::vector<Run> runs(static_cast<std::size_t>(processes), device.blank_run());
  for (Run& run : runs) {
    const auto factors = device.start_process(slowdown);
    for (std::size_t index = 0; index < run.cases.size(); ++index) {
      run.cases[index].rounds.reserve(rounds_in_a_run);
      do {
        for (int round = 0; round < rounds_in_a_run; ++round) device.add_round(run, index, 0, factors);
      } while (device.wants_rounds(run.cases[index]));
    }
  }
  return verdict::side_of(runs);
}

verdict::Comparison take_turns(Device& device, const verdict::Rules& rules, double slowdown) {
  verdict::PairedRuns runs{device.blank_run(), device.blank_run()};
  std::vector<std::array<std::vector<double>, 2>> processes;
  const auto take_look = [&](int number, const verdict::OpenPoints& open) -> const verdict::PairedRuns& {
    const verdict::Look& look = verdict::looks.at(static_cast<std::size_t>(number));
    for (int pair = 0; look.fresh_processes && pair < pairs; ++pair) {
      processes.push_back({device.start_process(0), device.start_process(slowdown)});
    }
    for (std::size_t index = 0; index < runs.old.cases.size(); ++index) {
      if (open && !open->contains(runs.old.cases[index].benchmark)) continue;
      for (int turn = 0; turn < look.rounds * pairs; ++turn) {
        const auto pair = static_cast<int>(std::ssize(processes)) - pairs + turn % pairs;
        const bool new_first = device.coin();
        for (const bool is_new : {new_first, !new_first}) {
          device.add_round(is_new ? runs.now : runs.old, index, pair, processes.begin()[pair].at(is_new ? 1 : 0));
        }
      }
    }
    return runs;
  };
  return judge_in_looks(take_look, rules);
}

}  // namespace

Rates simulate(const Experiment& experiment) {
  const bool ab = experiment.design == Design::ab;
  const verdict::Rules rules{.margin = ab ? 0.01 : 0.02, .looks = ab ? static_cast<int>(verdict::looks.size()) : 1};
  const double slowdown = experiment.slowdown * rules.margin;
  const int processes = experiment.design == Design::three_runs ? 3 : 1;
  const double suite_share = 1.0 / experiment.suites;
  const double row_share = suite_share / experiment.cases;

  Rates rates;
  std::mt19937_64 seeds(experiment.seed);
  for (int suite = 0; suite < experiment.suites; ++suite) {
    Device device(experiment, seeds());
    const verdict::Side old = measure_side(device, ab ? 0 : processes, 0);
    const auto comparison =
        ab ? take_turns(device, rules, slowdown) : compare(old, measure_side(device, processes, slowdown), rules);
    bool alarm = false;
    for (const verdict::Row& row : comparison.rows) {
      const double truth = &row == comparison.rows.data() ? slowdown : 0;
      alarm = alarm || (truth == 0 && (row.verdict == Verdict::slow || row.verdict == Verdict::fast));
      if (row.busy->low <= truth && truth <= row.busy->high) rates.coverage += row_share;
      if (row.verdict == Verdict::unsure) rates.unsure += row_share;
    }
    if (alarm) rates.alarms += suite_share;
    if (comparison.rows.front().verdict == Verdict::slow) rates.found += suite_share;
  }
  return rates;
}

}  // namespace wg::simulation

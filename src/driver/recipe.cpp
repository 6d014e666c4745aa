#include "driver/recipe.hpp"

#include <algorithm>

#include "driver/interrupt.hpp"
#include "driver/one_shot.hpp"
#include "driver/suite.hpp"

namespace wg::driver {
namespace {

results::Run measure_workers(Suite suite, int processes, const Wanted& wanted, const Observe& observe) {
  suite.narrow([&](const protocol::Point& point) { return wanted(key_of(point)); });
  // Each process gets the rounds of a plain run, so that its offset shows apart from its placements.
  Stopping stopping;
  stopping.min_rounds *= processes;
  stopping.max_rounds = std::max(stopping.max_rounds, 3 * stopping.min_rounds);
  results::Run run = suite.measure(
      stopping, processes, [&](const Progress& progress) { observe(progress.done, progress.total, progress.current); });
  // Ctrl-C leaves cases with a round or two, which must become neither baselines nor verdicts.
  for (const results::Case& each : run.cases) {
    if (each.status == results::Status::ok && std::ssize(each.rounds) < stopping.min_rounds) throw Interrupted();
  }
  return run;
}

}  // namespace

results::Run follow(const verdict::Recipe& recipe, const Effort& effort, const Wanted& wanted, const Observe& observe) {
  std::vector<Program> programs;
  programs.reserve(recipe.programs.size());
  for (const std::string& name : recipe.programs)
    programs.push_back(with_arguments(named_program(name), recipe.arguments));
  Selection selection{.benchmarks = recipe.benchmarks, .filters = recipe.filters};
  std::ranges::transform(recipe.axes, std::back_inserter(selection.overrides), parse_axis_override);
  const auto timer = recipe.timer ? from_name<protocol::TimerChoice>(name(*recipe.timer)) : std::nullopt;
  const Settings settings{.gpu = {.device = effort.device, .timer = timer.value_or(protocol::TimerChoice::automatic)},
                          .variants = recipe.variants,
                          .mode = recipe.mode,
                          .cache = recipe.cache,
                          .valid_when = effort.valid_when,
                          .time_limit = effort.time_limit};
  if (!OneShot::fits(programs))
    return measure_workers(Suite(programs, selection, settings), effort.processes, wanted, observe);

  OneShot outside(programs, selection, settings, effort.import);
  const auto processes = static_cast<std::size_t>(effort.processes);
  for (std::size_t done = 0; done < processes; ++done) {
    observe(done, processes, recipe.programs.front());
    outside.add_process(wanted);
  }
  return outside.results();
}

}  // namespace wg::driver

#include "fleet/spread.hpp"

#include <algorithm>
#include <set>

#include "driver/interrupt.hpp"
#include "driver/provenance.hpp"
#include "driver/schedule.hpp"
#include "fleet/merge.hpp"
#include "fleet/orders.hpp"
#include "gpu/monitor.hpp"
#include "gpu/platform.hpp"
#include "import/load.hpp"
#include "results/file.hpp"
#include "support/clock.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::fleet {
namespace {

using driver::Campaign;
using protocol::Point;
using results::Run;
using verdict::CaseName;

constexpr int default_gpus = 8;

struct Order {
  Campaign campaign;
  verdict::Rules rules;  // for `ab`, as is the next
  bool changed_only = false;
};

/// One results file for `run`, and two for `ab`.
struct Payload {
  std::vector<std::string> runs;
  int looks = 1;
};

void fields(json::Is<Order> auto& order, auto& field) {
  field("campaign", order.campaign);
  field("rules", order.rules);
  field("changed_only", order.changed_only);
}

void fields(json::Is<Payload> auto& payload, auto& field) {
  field("runs", payload.runs);
  field("looks", payload.looks);
}

driver::Wanted among(const std::vector<std::string>& points) {
  return [set = std::set(points.begin(), points.end())](const std::string& point) { return set.contains(point); };
}

Costs earlier_costs(const Choices& choices) {
  return choices.timings ? costs_of(import::load(*choices.timings)) : Costs{};
}

Work work_of(std::string kind, const Order& order, const std::vector<Point>& points) {
  Work work{.kind = std::move(kind), .order = json::to_text(order), .units = keys_of(points)};
  for (const driver::Program& program : order.campaign.programs) work.files.push_back(program.name());
  return work;
}

/// The `side`th run of each payload as one, with an invalid case for each point that is undone.
Run assemble(const Harvest& harvest, std::size_t side, const std::vector<Point>& points) {
  Run whole = driver::new_run();
  whole.toolchain.clear();
  for (const Output& output : harvest.outputs) {
    Run part = results::from_json(json::from_text<Payload>(output.payload).runs.at(side));
    std::erase_if(part.cases,
                  [done = among(output.done)](const auto& each) { return !done(CaseName::of(each).point()); });
    absorb(whole, std::move(part));
  }
  auto undone = harvest.undone;
  for (const Point& point : points) {
    if (const auto lost = undone.extract(driver::key_of(point))) {
      whole.cases.push_back(unmeasured(point, {}, results::Status::invalid, lost.mapped()));
    }
  }
  put_in_order(whole, keys_of(points));
  return whole;
}

void measure_shard(const Task& task) {
  Campaign campaign = json::from_text<Order>(task.order).campaign;
  campaign.settings.gpu.device = task.device;
  const auto save = [&](const Run& run) {
    std::set<std::string> unfinished;
    for (const results::Case& measured : run.cases) {
      if (driver::is_unfinished(measured)) unfinished.insert(CaseName::of(measured).point());
    }
    Output output{.done = task.units, .payload = json::to_text(Payload{.runs = {to_json(run)}})};
    std::erase_if(output.done, [&](const std::string& point) { return unfinished.contains(point); });
    task.save(output);
  };
  Occasionally now_and_then;
  save(driver::carry_out(campaign, among(task.units), [&](const driver::Progress& progress) {
    if (progress.snapshot) now_and_then([&] { save(progress.snapshot()); });
  }));
}

void contest_shard(const Task& task) {
  auto [campaign, rules, changed_only] = json::from_text<Order>(task.order);
  campaign.settings.gpu.device = task.device;
  const driver::Terms terms{.selection = campaign.selection,
                            .settings = campaign.settings,
                            .changed_only = changed_only,
                            .pairs = campaign.processes,
                            .rules = rules,
                            .wanted = among(task.units)};
  const auto [comparison, runs] =
      driver::contest({campaign.programs.at(0), campaign.programs.at(1)}, terms, [](auto...) {});
  const Payload payload{.runs = {to_json(runs.old), to_json(runs.now)}, .looks = comparison.rules.looks};
  task.save({.done = task.units, .payload = json::to_text(payload)});
}

}  // namespace

std::vector<std::string> keys_of(const std::vector<Point>& points) {
  std::vector<std::string> keys;
  std::set<std::string> seen;
  for (const Point& point : points) {
    if (std::string key = driver::key_of(point); seen.insert(key).second) keys.push_back(std::move(key));
  }
  return keys;
}

Handlers measuring_handlers() { return {{"run", measure_shard}, {"ab", contest_shard}}; }

std::unique_ptr<Fleet> open_fleet(const Choices& choices) {
  if (choices.slurm && !choices.devices.empty()) throw InputError("give --devices or --slurm, not both");
  if (!choices.slurm && (choices.gpus || !choices.sbatch_options.empty()))
    throw InputError("--gpus and --sbatch are for --slurm");
  if (!choices.many_gpus()) return nullptr;
  auto pool = choices.slurm ? slurm_pool(choices.gpus.value_or(default_gpus), choices.sbatch_options)
                            : local_pool(choices.devices);
  return std::make_unique<Fleet>(std::move(pool), choices.work_folder, earlier_costs(choices), choices.resume);
}

driver::Wanted Spread::my_share(const std::vector<std::string>& points) {
  if (!choices_.shard) return driver::every_point;
  const auto count = static_cast<std::size_t>(choices_.shard->count);
  const auto mine = static_cast<std::size_t>(choices_.shard->number - 1);
  const std::vector<Shard> shards = balance(points, earlier_costs(choices_), count);
  if (shards.back().empty())
    throw InputError(text::format("there are only {} cases for {} shards", points.size(), count));
  choices_.shard->plan = to_hex(hash_of(json::to_text(shards)));
  return [is_known = among(points), is_mine = among(shards.at(mine)), count, mine](const std::string& point) {
    return is_known(point) ? is_mine(point) : hash_of(point) % count == mine;
  };
}

std::vector<Point> Spread::wanted_points(const Campaign& campaign, const driver::Wanted& wanted) const {
  std::vector<Point> points = driver::points_of(campaign);
  std::erase_if(points, [&](const Point& point) { return !wanted(driver::key_of(point)); });
  try {
    if (!std::ranges::all_of(points, &Point::on_host)) std::ranges::for_each(choices_.devices, gpu::describe_device);
  } catch (const gpu::Unavailable& error) {
    throw InputError(text::format("--devices: {}", error.what()));
  }
  return points;
}

Run Spread::measure(const Campaign& campaign, const driver::Wanted& wanted, const driver::Watch& watch) {
  if (!fleet_) return driver::carry_out(campaign, wanted, watch);
  const std::vector<Point> points = wanted_points(campaign, wanted);
  const Work work = work_of("run", {.campaign = campaign}, points);
  if (work.units.size() < points.size()) throw InputError("two of the programs have the same case");
  const Harvest harvest = fleet_->share_out(work, [&](const Harvest& so_far) {
    watch({.done = points.size() - so_far.undone.size(),
           .total = points.size(),
           .current = text::format("on up to {} GPUs", fleet_->slots()),
           .snapshot = [&] { return assemble(so_far, 0, points); }});
  });
  if (harvest.interrupted && harvest.outputs.empty()) throw driver::Interrupted();
  return assemble(harvest, 0, points);
}

driver::Outcome Spread::contest(const std::array<driver::Program, 2>& programs, driver::Terms terms,
                                const driver::Observe& observe) {
  const Order order{.campaign = {.programs = {programs[0], programs[1]},
                                 .selection = terms.selection,
                                 .settings = terms.settings,
                                 .processes = terms.pairs},
                    .rules = terms.rules,
                    .changed_only = terms.changed_only};
  if (choices_.shard) terms.wanted = my_share(keys_of(driver::points_of(order.campaign)));
  if (!fleet_) return driver::contest(programs, terms, observe);

  const std::vector<Point> points = wanted_points(order.campaign, terms.wanted);
  const Work work = work_of("ab", order, points);
  const Harvest harvest = fleet_->share_out(work, [&](const Harvest& so_far) {
    observe(work.units.size() - so_far.undone.size(), work.units.size(),
            text::format("on up to {} GPUs", fleet_->slots()));
  });
  if (harvest.interrupted) throw driver::Interrupted();
  verdict::PairedRuns runs{.old = assemble(harvest, 0, points), .now = assemble(harvest, 1, points)};
  if (!harvest.outputs.empty()) terms.rules.looks = json::from_text<Payload>(harvest.outputs.front().payload).looks;
  return {.comparison = compare_paired(runs, terms.rules), .runs = std::move(runs)};
}

void Spread::finish() {
  if (fleet_) fleet_->finish();
}

}  // namespace wg::fleet

#include "tune/shared_out.hpp"

#include <algorithm>

#include "driver/interrupt.hpp"
#include "driver/parallel.hpp"
#include "fleet/orders.hpp"
#include "support/text.hpp"

namespace wg::tune {

using json::Is;

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
void fields(Is<Parameter> auto& parameter, auto& field) {
  field("name", parameter.name);
  field("values", parameter.values);
  field("is_macro", parameter.is_macro);
}

void fields(Is<Options> auto& options, auto& field) {
  field("program", options.source.program);
  field("command", options.source.command);
  field("jobs", options.source.jobs);
  field("selection", options.plan.selection);
  field("axes", options.plan.axes);
  field("macros", options.plan.macros);
  field("baseline", options.plan.baseline);
  field("per", options.plan.per);
  field("settings", options.settings);
  field("exhaustive", options.limits.exhaustive);
  field("most_candidates", options.limits.most_candidates);
  field("margin", options.margin);
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

struct Order {
  Options options;
  std::size_t slices = 0;
  std::string glances;  // for the final task, as a journal
};

/// What a slice of the glances gave.
struct Payload {
  std::string glances;
  Cost cost;
};

void fields(Is<Order> auto& order, auto& field) {
  field("options", order.options);
  field("slices", order.slices);
  field("glances", order.glances);
}

void fields(Is<Payload> auto& payload, auto& field) {
  field("glances", payload.glances);
  field("rounds", payload.cost.rounds);
  field("measuring_s", payload.cost.measuring_seconds);
  field("building_s", payload.cost.building_seconds);
}

Order order_of(const fleet::Task& task) {
  auto order = json::from_text<Order>(task.order);
  order.options.settings.gpu.device = task.device;
  order.options.source.jobs = std::min(order.options.source.jobs, driver::available_processors());
  order.options.limits.shared_out = true;
  return order;
}

void glance_task(const fleet::Task& task) {
  const Order order = order_of(task);
  Slices slices{.count = order.slices};
  for (const std::string& unit : task.units) slices.numbers.insert(std::stoul(unit));
  Journal journal;
  const Cost cost = glance_at_slices(order.options, slices, journal);
  task.save({.done = task.units, .payload = json::to_text(Payload{journal.text(), cost})});
}

void final_task(const fleet::Task& task) {
  const Order order = order_of(task);
  Journal journal;
  journal.absorb(order.glances);
  task.save({.done = task.units, .payload = to_json(tune(order.options, journal, [](const auto&...) {}))});
}

fleet::Harvest share_out(fleet::Fleet& fleet, fleet::Work work, const Order& order, const Observe& observe) {
  work.order = json::to_text(order);
  if (!order.options.source.program.empty()) work.files = {order.options.source.program};
  fleet::Harvest harvest = fleet.share_out(work, [&](const fleet::Harvest& so_far) {
    observe(work.units.size() - so_far.undone.size(), work.units.size(), work.kind);
  });
  if (harvest.interrupted) throw driver::Interrupted();
  return harvest;
}

}  // namespace

Table tune_shared_out(const Options& options, fleet::Fleet& fleet, const Observe& observe) {
  check(options);
  Order order{.options = options, .slices = fleet.slots()};
  std::vector<std::string> slices;
  slices.reserve(order.slices);
  while (slices.size() < order.slices) slices.push_back(std::to_string(slices.size()));
  const fleet::Harvest glanced = share_out(fleet, {.kind = "tune-glances", .units = slices}, order, observe);

  Journal journal;
  Cost cost;
  for (const fleet::Output& output : glanced.outputs) {
    const auto payload = json::from_text<Payload>(output.payload);
    journal.absorb(payload.glances);
    cost += payload.cost;
  }
  order.glances = journal.text();
  const fleet::Harvest confirmed = share_out(fleet, {.kind = "tune-final", .units = {"final"}}, order, observe);
  if (confirmed.outputs.empty()) {
    return {
        .rows = {
            {.benchmark = "the final", .outcome = Outcome::unmeasured, .reason = confirmed.undone.begin()->second}}};
  }

  Table table = table_from_json(confirmed.outputs.front().payload);
  table.cost += cost;
  table.resumed_trials = 0;  // they are the other GPUs' glances
  for (const auto& [slice, reason] : glanced.undone) {
    table.provenance.notes.push_back(
        text::format("The last GPU made up for slice {} of the candidates, since {}", slice, reason));
  }
  return table;
}

fleet::Handlers with_tuning_tasks(fleet::Handlers handlers) {
  handlers.insert({{"tune-glances", glance_task}, {"tune-final", final_task}});
  return handlers;
}

}  // namespace wg::tune

#include "driver/suite.hpp"

#include <algorithm>
#include <set>

#include "driver/interrupt.hpp"
#include "driver/provenance.hpp"
#include "driver/stopping.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::driver {
namespace {

using protocol::Point;

void measure_point(const Point& point, std::span<WorkerProcess* const> workers, const Settings& settings,
                   const Stopping& stopping, results::Run& run) {
  Sampler sampler(point, settings);
  const double start = now();
  while (wants_round(sampler, stopping, now() - start)) {
    for (WorkerProcess* worker : workers) {
      if (!sampler.active()) break;
      protocol::Reply reply = worker->measure(sampler.next_request());
      record(run, reply.environment);
      sampler.add(std::move(reply));
    }
  }
  for (results::Case& measured : sampler.cases(stopping.min_rounds)) run.cases.push_back(std::move(measured));
}

results::Run with_the_rest(results::Run run, std::span<const Point> rest) {
  for (const Point& point : rest) {
    run.cases.push_back(unmeasured(point, {}, results::Status::invalid, "the run was stopped before it was measured"));
  }
  note_unchecked_rules(run);
  return run;
}

}  // namespace

Suite::Suite(std::vector<Program> programs, const Selection& selection, Settings settings)
    : settings_(std::move(settings)) {
  for (Program& program : programs) add_worker(parts_.emplace_back(Part{.program = std::move(program)}));
  std::vector<Catalog> catalogs;
  catalogs.reserve(parts_.size());
  for (const Part& part : parts_) catalogs.push_back(part.workers.front()->catalog());
  auto selected = select_points(catalogs, selection);
  for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].points = std::move(selected[i]);

  std::set<std::string> ids;
  for (const Point& point : points()) {
    if (ids.insert(id(point)).second) continue;
    throw InputError(text::format("two of the programs have {}; to compare two builds, use `warpgauge ab`", id(point)));
  }
}

void Suite::add_worker(Part& part) const {
  part.workers.push_back(std::make_unique<WorkerProcess>(part.program, settings_.gpu, settings_.time_limit));
}

std::vector<WorkerProcess*> Suite::start_workers(Part& part, int processes) const {
  while (std::ssize(part.workers) < processes) add_worker(part);
  std::vector<WorkerProcess*> workers;
  workers.reserve(part.workers.size());
  for (const auto& worker : part.workers) workers.push_back(worker.get());
  if (!std::ranges::all_of(part.points, &Point::on_host)) WorkerProcess::open_gpus(workers);
  return workers;
}

std::vector<Point> Suite::points() const {
  std::vector<Point> all;
  for (const Part& part : parts_) all.insert(all.end(), part.points.begin(), part.points.end());
  return all;
}

void Suite::narrow(const std::function<bool(const Point&)>& wanted) {
  for (Part& part : parts_) std::erase_if(part.points, std::not_fn(wanted));
}

results::Run Suite::measure(const Stopping& stopping, int processes,
                            const std::function<void(const Progress&)>& observe) {
  const std::vector<Point> all = points();
  results::Run run = new_run(parts_.front().program);
  run.valid_when = settings_.valid_when;
  Progress progress{.total = all.size()};
  progress.snapshot = [&] { return with_the_rest(run, std::span(all).subspan(progress.done)); };
  try {
    for (Part& part : parts_) {
      const auto workers = start_workers(part, part.points.empty() ? 0 : processes);
      for (const Point& point : part.points) {
        progress.current = id(point);
        observe(progress);
        measure_point(point, workers, settings_, stopping, run);
        ++progress.done;
      }
      for (WorkerProcess* worker : workers) worker->dismiss();
      part.workers.clear();
    }
  } catch (const Interrupted&) {
    if (progress.done == 0) throw;
  }
  return with_the_rest(std::move(run), std::span(all).subspan(progress.done));
}

std::vector<results::Case> Suite::profile() {
  std::vector<results::Case> not_launched;
  for (const Part& part : parts_) {
    for (const Point& point : part.points) {
      protocol::Request request = Sampler(point, settings_).next_request();
      request.profile = true;
      for (results::Case& each : part.workers.front()->measure(request).cases) not_launched.push_back(std::move(each));
    }
  }
  return not_launched;
}

}  // namespace wg::driver

#include "driver/gating/duel.hpp"

#include <algorithm>
#include <map>

#include "driver/provenance.hpp"
#include "results/identity.hpp"
#include "results/summary.hpp"
#include "support/clock.hpp"

namespace wg::driver {
namespace {

/// A point that has had this long gets no further look. Sustained rounds and long kernels reach it.
constexpr double most_seconds_a_point = 60;

/// The valid rounds of the variant that has fewest. Absent if none can gain more.
std::optional<std::size_t> fewest_rounds(const std::optional<Sampler>& sampler) {
  if (!sampler || !sampler->active()) return std::nullopt;
  std::optional<std::size_t> fewest;
  for (const results::Case* measured : sampler->live()) {
    const std::size_t count = valid_rounds(*measured).size();
    fewest = std::min(fewest.value_or(count), count);
  }
  return fewest.value_or(0);
}

/// Both sides get the gentler pace of the two, and one mode, so that they are measured alike.
void share_pace(protocol::Request& request, const protocol::Request& other) {
  request.rest = std::max(request.rest, other.rest);
  request.launches = std::min(request.launches, other.launches);
  if (other.mode == results::Mode::sustained) request.mode = other.mode;
}

bool does_the_same(const results::Case& measured, const Sampler& other) {
  const auto identity = launch_identity(measured.extra->kernels);
  return identity && std::ranges::any_of(other.live(), [&](const results::Case* each) {
           return each->variant == measured.variant && launch_identity(each->extra->kernels) == identity;
         });
}

}  // namespace

Duel::Duel(std::array<Program, 2> programs, const Selection& selection, const Wanted& wanted, Settings settings,
           int pairs)
    : programs_(std::move(programs)), settings_(std::move(settings)) {
  start_pairs(pairs);
  settings_.retries *= 2;  // a side gets several times the rounds of a plain run
  // git runs while the programs load.
  provenance_ = {new_run(programs_[0]), new_run(programs_[1])};
  const auto& [old, now] = pairs_.front().workers;
  const auto selected = select_points({old->catalog(), now->catalog()}, selection);
  std::map<std::string, std::size_t> position;
  for (std::size_t side = 0; side < 2; ++side) {
    provenance_.at(side).valid_when = settings_.valid_when;
    for (const protocol::Point& point : selected[side]) {
      if (!wanted(key_of(point))) continue;
      const auto [found, is_new] = position.emplace(key_of(point), points_.size());
      if (is_new) points_.push_back({.point = point});
      points_[found->second].samplers.at(side).emplace(point, settings_);
    }
  }
  open_gpus();
}

Duel::~Duel() { dismiss(); }

/// All the processes then end at once, not one after another.
void Duel::dismiss() {
  for (const Pair& pair : pairs_) {
    for (const auto& worker : pair.workers) worker->dismiss();
  }
}

void Duel::start_pairs(int count) {
  dismiss();
  std::vector<Pair> fresh;
  for (int index = 0; index < count; ++index) {
    Pair& pair = fresh.emplace_back(Pair{.number = pairs_started_++});
    const std::size_t first = random_() % 2;  // whatever favours the earlier process must not favour one program
    for (const std::size_t side : {first, 1 - first}) {
      pair.workers.at(side) = std::make_unique<WorkerProcess>(programs_.at(side), settings_.gpu, settings_.time_limit);
    }
  }
  pairs_ = std::move(fresh);
}

void Duel::open_gpus() {
  if (std::ranges::all_of(points_, [](const Contested& each) { return each.point.on_host; })) return;
  std::vector<WorkerProcess*> workers;
  for (const Pair& pair : pairs_) {
    for (const auto& worker : pair.workers) workers.push_back(worker.get());
  }
  std::ranges::shuffle(workers, random_);
  WorkerProcess::open_gpus(workers);
}

void Duel::take_turn(Contested& contested, Pair& pair) {
  const std::size_t first = random_() % 2;
  for (const std::size_t side : {first, 1 - first}) {
    std::optional<Sampler>& sampler = contested.samplers.at(side);
    if (!sampler || !sampler->active()) continue;
    protocol::Request request = sampler->next_request();
    if (const auto& other = contested.samplers.at(1 - side)) share_pace(request, other->next_request());
    protocol::Reply reply = pair.workers.at(side)->measure(std::move(request));
    for (results::Case& measured : reply.cases) {
      for (results::Round& round : measured.rounds) round.process = pair.number;
    }
    record(provenance_.at(side), reply.environment);
    sampler->add(std::move(reply));
  }
}

void Duel::measure_point(Contested& contested, int rounds) {
  const double start = now();
  const auto& [old, fresh] = contested.samplers;
  int repeats = 0;
  for (int round = 0; round < rounds && (round == 0 || contested.seconds + now() - start < most_seconds_a_point);
       ++round) {
    std::ranges::shuffle(pairs_, random_);
    for (Pair& pair : pairs_) {
      // A turn that left a side without a valid round is taken again by both, so that partners stay close in time.
      for (bool again = true; again;) {
        const std::array before{fewest_rounds(old), fewest_rounds(fresh)};
        take_turn(contested, pair);
        again = (before[0] && fewest_rounds(old) == before[0]) || (before[1] && fewest_rounds(fresh) == before[1]);
        again = again && ++repeats <= settings_.retries;
      }
    }
  }
  contested.seconds += now() - start;
}

void Duel::skip_unchanged(const Observe& observe) {
  for (std::size_t done = 0; Contested& contested : points_) {
    observe(done++, points_.size(), id(contested.point));
    if (!contested.samplers[0] || !contested.samplers[1]) continue;
    Contested probe = contested;
    take_turn(probe, pairs_.front());
    for (const results::Case* old : probe.samplers[0]->live()) {
      if (!does_the_same(*old, *probe.samplers[1])) continue;
      contested.unchanged.push_back(unmeasured(contested.point, {old->variant, old->is_reference},
                                               results::Status::skipped, "not measured: same code and launch"));
    }
    if (contested.unchanged.empty()) continue;
    for (std::size_t side = 0; side < 2; ++side) {
      Settings rest = settings_;
      rest.variants.clear();
      for (const results::Case& each : probe.samplers.at(side)->cases(1)) {
        if (std::ranges::count(contested.unchanged, each.variant, &results::Case::variant) == 0)
          rest.variants.push_back(each.variant);
      }
      contested.samplers.at(side) =
          rest.variants.empty() ? std::nullopt : std::optional(Sampler(contested.point, rest));
    }
  }
}

verdict::PairedRuns Duel::measure(const verdict::Look& look, const verdict::OpenPoints& open, const Observe& observe) {
  std::vector<Contested*> wanted;
  for (Contested& each : points_) {
    if (each.seconds < most_seconds_a_point && (!open || open->contains(key_of(each.point)))) wanted.push_back(&each);
  }
  const int pairs = static_cast<int>(pairs_.size());
  if (look.fresh_processes && open && !wanted.empty()) {
    start_pairs(pairs);
    open_gpus();
  }
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    observe(index, wanted.size(), id(wanted[index]->point));
    measure_point(*wanted[index], look.rounds);
  }

  std::array<results::Run, 2> runs = provenance_;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Contested& each : points_) {
      std::ranges::copy(each.unchanged, std::back_inserter(runs.at(side).cases));
      if (!each.samplers.at(side)) continue;
      std::ranges::move(each.samplers.at(side)->cases(pairs), std::back_inserter(runs.at(side).cases));
    }
    note_unchecked_rules(runs.at(side));
  }
  return {.old = std::move(runs[0]), .now = std::move(runs[1])};
}

}  // namespace wg::driver

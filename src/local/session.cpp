#include "local/session.hpp"

#include <mutex>

#include "driver/provenance.hpp"
#include "driver/stopping.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "worker/engine.hpp"

namespace wg::local {
namespace {

constexpr const char* not_sampled =
    "Measured in one process on the caller's memory: processes and placements were not sampled.";

/// One use of this process's engine, which gives CUPTI back at the end.
class Session {
 public:
  explicit Session(const Job& job) : job_(job), sampler_(job.point, job.settings) {
    if (std::exchange(engine_is_busy, true))
      throw InputError("a function that is being measured cannot measure another");
    header_.valid_when = job.settings.valid_when;
    header_.notes.emplace_back(not_sampled);
  }
  Session(Session&&) = delete;
  ~Session() {
    engine().pause();
    engine_is_busy = false;
  }

  const driver::Sampler& sampler() const { return sampler_; }

  void add_round() {
    if (!job_.point.on_host) engine().open_gpu(job_.settings.gpu);
    protocol::Reply reply = engine().measure(sampler_.next_request(), job_.set_up, [](const protocol::Stage&) {});
    driver::record(header_, reply.environment);
    sampler_.add(std::move(reply));
  }

  results::Run run(int min_rounds) const {
    results::Run run = header_;
    run.cases = sampler_.cases(min_rounds);
    driver::note_unchecked_rules(run);
    return run;
  }

 private:
  /// Engines are never destroyed: at exit, the CUDA runtime may be gone first.
  worker::Engine& engine() const {
    static auto& engines = *new std::map<std::pair<int, protocol::TimerChoice>, worker::Engine>;
    return engines[{job_.settings.gpu.device, job_.settings.gpu.timer}];
  }

  inline static std::recursive_mutex turns;
  inline static bool engine_is_busy = false;

  std::scoped_lock<std::recursive_mutex> turn_{turns};
  const Job& job_;
  driver::Sampler sampler_;
  results::Run header_ = driver::new_run();
};

/// One variant's case as a run of its own, without the variant's name.
results::Run side(results::Run run, std::string_view variant) {
  std::erase_if(run.cases, [&](const results::Case& each) { return !each.variant.empty() && each.variant != variant; });
  for (results::Case& each : run.cases) each.variant.clear();
  return run;
}

}  // namespace

results::Run measure(const Job& job, const driver::Stopping& stopping) {
  Session session(job);
  for (const double start = now(); wants_round(session.sampler(), stopping, now() - start);) session.add_round();
  results::Run run = session.run(stopping.min_rounds);
  for (results::Case& each : run.cases) each.variant.clear();
  return run;
}

verdict::Comparison compare(const Job& job, verdict::Rules rules) {
  constexpr double most_seconds = 5;
  Session session(job);
  const double start = now();
  driver::Stopping enough{.min_rounds = 0, .max_rounds = 0};
  verdict::PairedRuns runs;
  const auto take_look = [&](int look, const verdict::OpenPoints& /*open*/) -> const verdict::PairedRuns& {
    if (look > 0 && now() - start > most_seconds) return runs;
    enough.min_rounds = driver::Stopping{}.min_rounds << look;
    const auto both_run = [&] { return session.sampler().live().size() != 1; };
    while (both_run() && wants_round(session.sampler(), enough, 0)) session.add_round();
    const results::Run both = session.run(2);
    return runs = {.old = side(both, "old"), .now = side(both, "new")};
  };
  rules.looks = 4;
  return judge_in_looks(take_look, rules);
}

}  // namespace wg::local

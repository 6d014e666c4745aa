#include "tune/tuner.hpp"

#include <algorithm>

#include "driver/provenance.hpp"
#include "support/text.hpp"
#include "tune/decision.hpp"
#include "tune/trials.hpp"

namespace wg::tune {
namespace {

using results::Case;
using results::Status;

constexpr std::size_t most_challengers = 3;

/// What one round of the baseline shows of a variant.
struct Survey {
  Job job;  // with the variant, and the workloads that it runs
  Tuning tuning;
  std::vector<Case> cases;  // of those workloads

  void add(const protocol::Point& workload, const Case& measured) {
    const std::string where = results::id(workload.benchmark, "", job.axes_of(workload));
    if (measured.status == Status::ok) {
      job.workloads.push_back(workload);
      cases.push_back(measured);
    } else if (measured.status == Status::skipped) {
      tuning.notes.push_back(text::format("{} is left out, since the baseline skips it: {}", where, measured.reason));
    } else if (tuning.outcome != Outcome::failed) {
      tuning.outcome = measured.status == Status::failed ? Outcome::failed : Outcome::unmeasured;
      tuning.reason = text::format("The baseline, {}, is {} on {}: {}", spell(tuning.baseline), name(measured.status),
                                   where, measured.reason);
    }
  }
};

/// A survey of each variant that is no reference.
std::vector<Survey> survey(const Job& job, const Build& build, Lab& lab) {
  lab.start({&build}, job.workloads.front().on_host);
  std::vector<std::vector<Case>> rounds;
  std::vector<std::string> variants;
  for (const protocol::Point& workload : job.workloads) {
    for (const Case& measured : rounds.emplace_back(lab.measure(build, glance(workload, "")))) {
      const bool is_wanted = !measured.variant.empty() && (!measured.is_reference || !lab.settings().variants.empty());
      if (is_wanted && std::ranges::count(variants, measured.variant) == 0) variants.push_back(measured.variant);
    }
  }
  if (variants.empty()) variants.emplace_back();

  std::vector<Survey> surveys;
  for (const std::string& variant : variants) {
    Survey& each = surveys.emplace_back(Survey{.job = {.space = job.space, .shared = job.shared, .variant = variant},
                                               .tuning = {.benchmark = job.workloads.front().benchmark,
                                                          .variant = variant,
                                                          .axes = job.shared,
                                                          .baseline = job.space.values(baseline),
                                                          .candidates = job.space.size()}});
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      for (const Case& measured : rounds[i]) {
        if (measured.variant == variant || measured.variant.empty()) each.add(job.workloads[i], measured);
      }
    }
    if (each.cases.empty() && each.tuning.reason.empty()) {
      each.tuning.outcome = Outcome::unmeasured;
      each.tuning.reason =
          text::format("The baseline, {}, runs no variant; --baseline names another", spell(each.tuning.baseline));
    }
  }
  return surveys;
}

void add_findings(Tuning& tuning, const Space& space, const Findings& findings) {
  tuning.tried = findings.records.size();
  for (const auto& [candidate, record] : findings.records) {
    if (record.is_twin) ++tuning.identical;
    if (record.trial.status != Status::ok)
      tuning.dropped.push_back({space.values(candidate), record.trial.status, record.trial.reason});
  }
  tuning.dead_parameters = dead_parameters(space, findings);
  if (findings.reached_limit) tuning.notes.emplace_back("The search was cut short by --max-candidates.");
}

/// The race goes by busy time on few rounds. A winner that then fails, or loses by span, makes way for the next.
Tuning confirm(const Tuning& searched, const Space& space, const Findings& findings, Trials& trials, double margin) {
  Tuning outcome = searched;
  outcome.parameters = outcome.baseline;
  outcome.reason =
      findings.ranking.size() > 1 ? "No other candidate is quicker" : "No other candidate both works and differs";
  for (std::size_t place = 0; place < std::min(findings.ranking.size(), most_challengers); ++place) {
    const Candidate challenger = findings.ranking[place];
    if (challenger == baseline) break;
    Tuning tuning = searched;
    if (place > 0) tuning.notes.push_back(outcome.reason + ".");
    tuning.challenger = space.values(challenger);
    decide(tuning, trials.duel(challenger, margin));
    const bool makes_way =
        tuning.outcome == Outcome::no_gain && (!tuning.busy || (tuning.span && tuning.span->low > 0));
    outcome = std::move(tuning);
    if (!makes_way) break;
  }
  const bool machine_was_unfit = std::ranges::count(searched.dropped, Status::invalid, &Dropped::status) > 0;
  if (outcome.outcome == Outcome::no_gain && machine_was_unfit) outcome.outcome = Outcome::unmeasured;
  return outcome;
}

/// The baseline's program, running, and the jobs that its benchmarks give.
class Session {
 public:
  explicit Session(const Options& options)
      : options_(options),
        macros_(macros_of(options.plan)),
        builder_(options.source, macros_.parameters()),
        lab_(options.settings) {
    builder_.build({macros_.values(baseline)});
    if (!first().fault.empty()) {
      throw InputError(text::format("with the baseline's {}, {}", spell(macros_.values(baseline)), first().fault));
    }
    jobs_ = plan_jobs(lab_.catalog(first()), options.plan);
  }

  /// A row for each variant of each job. `fill` gets those whose baseline works.
  Table run(Journal& journal, const Observe& observe, const std::function<void(const Space&, Trials&, Tuning&)>& fill) {
    const bool builds = !options_.source.command.empty();
    Table table{.provenance = driver::new_run(builds ? driver::Program{.arguments = {"./program"}} : first().program)};
    for (std::size_t done = 0; done < jobs_.size(); ++done) {
      for (Survey& each : survey(jobs_[done], first(), lab_)) {
        Tuning& tuning = table.rows.emplace_back(std::move(each.tuning));
        if (!tuning.reason.empty()) continue;
        if (std::ranges::any_of(each.cases,
                                [](const Case& measured) { return measured.check < results::Check::reference; })) {
          tuning.notes.emplace_back(
              "Values are unchecked, so a wrong candidate could win. Give the benchmark an expect() or a reference.");
        }
        Trials trials(each.job, builder_, lab_, journal, each.cases, std::bind_front(observe, done, jobs_.size()));
        if (options_.limits.shared_out) trials.calibrate();
        fill(each.job.space, trials, tuning);
      }
    }
    const results::Run& seen = lab_.provenance();
    table.provenance.devices = seen.devices;
    table.provenance.notes = seen.notes;
    std::ranges::copy(seen.toolchain, std::back_inserter(table.provenance.toolchain));
    table.cost = {lab_.rounds(), lab_.seconds(), builder_.seconds()};
    table.resumed_trials = journal.recalled();
    return table;
  }

 private:
  const Build& first() const { return builder_.built(macros_.values(baseline)); }

  const Options& options_;
  Space macros_;
  Builder builder_;
  Lab lab_;
  std::vector<Job> jobs_;
};

}  // namespace

Table tune(const Options& options, Journal& journal, const Observe& observe) {
  return Session(options).run(journal, observe, [&](const Space& space, Trials& trials, Tuning& tuning) {
    const Findings findings = search(space, options.limits, std::bind_front(&Trials::measure, &trials));
    add_findings(tuning, space, findings);
    tuning = confirm(tuning, space, findings, trials, options.margin);
  });
}

void check(const Options& options) { const Session started(options); }

Cost glance_at_slices(const Options& options, const Slices& slices, Journal& journal) {
  const auto glance_at_mine = [&](const Space& space, Trials& trials, Tuning& /*tuning*/) {
    std::vector<Candidate> mine;
    for (std::uint64_t position = 0; position < options.limits.swept(space); ++position) {
      if (slices.numbers.contains(position % slices.count)) mine.push_back(space.scattered(position));
    }
    trials.measure(mine, Effort::glance);
  };
  return Session(options).run(journal, [](const auto&...) {}, glance_at_mine).cost;
}

}  // namespace wg::tune

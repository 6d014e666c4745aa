#include "tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace wg::tune {
namespace {

constexpr std::size_t starts_per_parameter = 4;
constexpr std::size_t climbers = 16;  // the best few, all of whose neighbours get a glance
constexpr std::size_t largest_batch = 64;

constexpr double negligible_gain = 0.004;
constexpr double doubt_in_sd = 2;
constexpr std::size_t first_field = 6;  // they always get a second round, which shows the noise
constexpr std::size_t largest_field = 12;
constexpr int most_turns = 16;

class Search {
 public:
  Search(const Space& space, const Limits& limits, const Measure& measure)
      : space_(space), limits_(limits), measure_(measure) {}

  Findings run() {
    glance_at({baseline});
    glance_at(space_.neighbours(baseline));
    scatter();
    do {
      climb();
      race();
    } while (!unexplored_leaders(1).empty());
    found_.ranking = ranking();
    return std::move(found_);
  }

 private:
  std::vector<Candidate> ranking() const {
    std::vector<std::pair<double, Candidate>> means;
    for (const auto& [candidate, record] : found_.records) {
      if (record.competes()) means.emplace_back(record.mean(), candidate);
    }
    std::ranges::sort(means);
    std::vector<Candidate> ranked;
    ranked.reserve(means.size());
    for (const auto& [mean, candidate] : means) ranked.push_back(candidate);
    return ranked;
  }

  void measure(const std::vector<Candidate>& candidates, Effort effort) {
    const std::vector<Trial> trials = measure_(candidates, effort);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      Record& record = found_.records[candidates[i]];
      const Trial& trial = trials.at(i);
      if (effort == Effort::glance || trial.status != results::Status::ok) record.trial = trial;
      if (trial.status != results::Status::ok) continue;
      record.log_times.push_back(trial.log_time);
      if (effort == Effort::glance && !trial.identity.empty())
        record.is_twin = !identities_.insert(trial.identity).second;
    }
  }

  void glance_at(std::vector<Candidate> candidates) {
    std::erase_if(candidates, [&](Candidate each) { return found_.records.contains(each); });
    const std::size_t most = limits_.exhaustive ? space_.size() : static_cast<std::size_t>(limits_.most_candidates);
    if (candidates.size() > most - found_.records.size()) {
      candidates.resize(most - found_.records.size());
      found_.reached_limit = true;
    }
    if (!candidates.empty()) measure(candidates, Effort::glance);
  }

  /// Goes on until enough of the scattered candidates work, however few in the space do.
  void scatter() {
    const std::uint64_t swept = limits_.swept(space_);
    std::size_t wanted = starts_per_parameter * space_.parameters().size();
    for (std::uint64_t position = 0;
         (wanted > 0 || position < swept) && position < space_.size() && !found_.reached_limit;) {
      const std::uint64_t end = std::min({std::max(swept, position + wanted), position + largest_batch, space_.size()});
      std::vector<Candidate> batch;
      while (position < end) batch.push_back(space_.scattered(position++));
      glance_at(batch);
      for (const Candidate each : batch) {
        const auto found = found_.records.find(each);
        if (wanted > 0 && found != found_.records.end() && found->second.trial.status == results::Status::ok) --wanted;
      }
    }
  }

  std::vector<Candidate> unexplored_leaders(std::size_t among) const {
    std::vector<Candidate> leaders = ranking();
    leaders.resize(std::min(leaders.size(), among));
    std::erase_if(leaders, [&](Candidate each) { return explored_.contains(each); });
    return leaders;
  }

  void climb() {
    for (std::vector<Candidate> leaders; !(leaders = unexplored_leaders(climbers)).empty();) {
      explored_.insert(leaders.front());
      glance_at(space_.neighbours(leaders.front()));
    }
  }

  /// The standard deviation of a round, pooled over the candidates that have had several.
  double noise() const {
    double squares = 0, freedom = 0;
    for (const auto& [candidate, record] : found_.records) {
      if (!record.competes()) continue;
      const double mean = record.mean();
      for (const double each : record.log_times) squares += (each - mean) * (each - mean);
      freedom += static_cast<double>(record.log_times.size() - 1);
    }
    return std::sqrt(squares / std::max(freedom, 1.0));
  }

  /// The leader, and those that could yet prove to be better by more than a negligible amount.
  std::vector<Candidate> field(std::size_t least) const {
    const std::vector<Candidate> ranked = ranking();
    const double sd = noise();
    const auto rounds = [](const Record& record) { return static_cast<double>(record.log_times.size()); };
    std::vector<Candidate> runners;
    for (const Candidate candidate : ranked) {
      const Record &leader = found_.records.at(ranked.front()), &rival = found_.records.at(candidate);
      const double doubt = doubt_in_sd * sd * std::sqrt(1 / rounds(leader) + 1 / rounds(rival));
      if (runners.size() < least || rival.mean() - leader.mean() + negligible_gain < doubt)
        runners.push_back(candidate);
      if (runners.size() == largest_field) break;
    }
    return runners;
  }

  void race() {
    for (; turns_ < most_turns; ++turns_) {
      std::vector<Candidate> runners = field(turns_ == 0 ? first_field : 1);
      if (runners.size() < 2) return;
      if (turns_ % 2 == 1) std::ranges::reverse(runners);  // so that drift favours nobody
      measure(runners, Effort::full);
    }
  }

  const Space& space_;
  const Limits& limits_;
  const Measure& measure_;
  Findings found_;
  std::set<std::string> identities_;
  std::set<Candidate> explored_;
  int turns_ = 0;
};

}  // namespace

std::uint64_t Limits::swept(const Space& space) const {
  if (exhaustive) return space.size();
  return shared_out ? std::min(space.size(), static_cast<std::uint64_t>(most_candidates) / 2) : 0;
}

double Record::mean() const {
  return std::accumulate(log_times.begin(), log_times.end(), 0.0) / static_cast<double>(log_times.size());
}

Findings search(const Space& space, const Limits& limits, const Measure& measure) {
  return Search(space, limits, measure).run();
}

std::vector<std::string> dead_parameters(const Space& space, const Findings& findings) {
  std::vector<std::string> dead;
  for (std::size_t parameter = 0; parameter < space.parameters().size(); ++parameter) {
    std::size_t pairs = 0, alike = 0;
    for (const auto& [candidate, record] : findings.records) {
      if (record.trial.status != results::Status::ok) continue;
      for (const Candidate neighbour : space.neighbours(candidate, parameter)) {
        const auto other = findings.records.find(neighbour);
        if (other == findings.records.end()) continue;
        ++pairs;
        if (!record.trial.identity.empty() && record.trial.identity == other->second.trial.identity) ++alike;
      }
      if (alike < pairs) break;
    }
    if (pairs > 0 && alike == pairs) dead.push_back(space.parameters()[parameter].name);
  }
  return dead;
}

}  // namespace wg::tune

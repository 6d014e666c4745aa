#include "verdict/paired.hpp"

#include <algorithm>
#include <unordered_map>

#include "verdict/explanation.hpp"
#include "verdict/noise.hpp"

namespace wg::verdict {
namespace {

using results::Case;
using stats::Observation;

struct Pairing {
  const Case* old = nullptr;
  const Case* now = nullptr;
  const Measurement* measurement = nullptr;  // of the old side
};
using Pairings = std::unordered_map<std::string, Pairing>;

/// The rounds that have a partner, as two lists of one length.
std::pair<std::vector<Observation>, std::vector<Observation>> partners(const Pairing& pairing, Quantity quantity) {
  const auto old = observations_of(*pairing.old, quantity);
  const auto now = observations_of(*pairing.now, quantity);
  std::pair<std::vector<Observation>, std::vector<Observation>> kept;
  for (auto a = old.begin(), b = now.begin(); a != old.end() && b != now.end();) {
    if (a->process != b->process) {
      ++(a->process < b->process ? a : b);
      continue;
    }
    kept.first.push_back(*a++);
    kept.second.push_back(*b++);
  }
  return kept;
}

/// Replaces the estimates that `match` made from each side alone.
void pair_up(const Pairings& pairings, Quantity quantity, std::vector<Row>& rows) {
  std::vector<stats::Spread> spreads;
  std::vector<Change*> changes;
  for (Row& row : rows) {
    std::optional<Change>& change = quantity == Quantity::span ? row.span : row.busy;
    if (!change) continue;
    const Pairing& pairing = pairings.at(row.name.key());
    auto [old, now] = partners(pairing, quantity);
    if (old.empty() || pairing.measurement->controlled) continue;
    const double old_mean = normalize(old);
    const double new_mean = normalize(now);
    if (old_mean <= 0 || new_mean <= 0) continue;
    change->set_values(old_mean, new_mean, pairing.now->higher_is_better);

    for (std::size_t i = 0; i < now.size(); ++i) {
      now[i].value -= old[i].value;
      now[i].least = now[i].least + old[i].least;
    }
    stats::Spread& spread = spreads.emplace_back(stats::spread_of(now));
    spread.assumed_offset = 2 * assumed_offset(*pairing.measurement, quantity, spread.rounds / 2);
    changes.push_back(&*change);
  }
  const auto variances = stats::variances_of_means(spreads);
  for (std::size_t index = 0; index < changes.size(); ++index) changes[index]->log_ratio.variance = variances[index];
}

/// Stopping asks for more than the verdict does. Else a change near the margin would get several chances to pass.
bool is_clear(const Change& change) {
  constexpr double stricter = 1.3;  // a 95% interval becomes about a 99% one
  const double size = std::abs(change.fraction());
  switch (change.verdict) {
    case Verdict::slow: return change.low > change.margin;
    case Verdict::fast: return change.high < -change.margin;
    case Verdict::same:
      return size + stricter * (change.high - change.low) / 2 <= change.band() &&
             size <= std::max(change.margin, change.resolution);
    default: return false;
  }
}

bool needs_rounds(const Row& row) {
  if (!row.busy) return false;
  const bool span_is_suspect = row.span && row.span->fraction() > row.span->band() && !is_clear(*row.span);
  return !is_clear(*row.busy) || span_is_suspect;
}

}  // namespace

Comparison compare_paired(const PairedRuns& runs, const Rules& rules) {
  const Side old = side_of({&runs.old, 1});
  const Side now = side_of({&runs.now, 1});
  Comparison comparison = match(old, now, rules);
  Pairings pairings;
  for (const Case& measured : runs.old.cases) pairings[CaseName::of(measured).key()].old = &measured;
  for (const Case& measured : runs.now.cases) pairings[CaseName::of(measured).key()].now = &measured;
  for (const Measurement& measurement : old.cases) pairings[measurement.name.key()].measurement = &measurement;
  pair_up(pairings, Quantity::busy, comparison.rows);
  pair_up(pairings, Quantity::span, comparison.rows);
  decide(comparison);
  explain(comparison, old, now);
  return comparison;
}

Comparison judge_in_looks(const TakeLook& take_look, const Rules& rules) {
  OpenPoints open;
  for (int look = 0;; ++look) {
    Comparison comparison = compare_paired(take_look(look, open), rules);
    open.emplace();
    for (const Row& row : comparison.rows) {
      if (needs_rounds(row)) open->insert(row.name.point());
    }
    if (open->empty() || look + 1 >= rules.looks) return comparison;
  }
}

}  // namespace wg::verdict

#include "verdict/overview.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace wg::verdict {
namespace {

using Trait = std::pair<std::string_view, std::string_view>;

template <class Visit>
void for_each_trait(const CaseName& name, Visit visit) {
  visit(Trait{"benchmark", name.benchmark});
  if (!name.variant.empty()) visit(Trait{"variant", name.variant});
  for (const results::Label& axis : name.axes) visit(Trait{axis.name, axis.value});
}

bool has_trait(const Row& row, const Trait& wanted) {
  bool found = false;
  for_each_trait(row.name, [&](const Trait& trait) { found = found || trait == wanted; });
  return found;
}

struct Tally {
  int flagged = 0;
  int all = 0;

  double density() const { return static_cast<double>(flagged) / all; }
};

/// The trait that keeps `least` flagged rows and leaves them densest, if that is well above their present density.
std::optional<std::pair<Trait, Tally>> best_trait(const std::vector<const Row*>& rows, Verdict verdict, double least,
                                                  Tally present) {
  constexpr double worthwhile = 1.3;
  std::map<Trait, Tally> tallies;
  for (const Row* row : rows) {
    if (row->verdict == verdict) for_each_trait(row->name, [&](const Trait& trait) { ++tallies[trait].flagged; });
  }
  std::erase_if(tallies, [&](const auto& entry) { return entry.second.flagged < least; });
  for (const Row* row : rows) {
    for_each_trait(row->name, [&](const Trait& trait) {
      if (const auto found = tallies.find(trait); found != tallies.end()) ++found->second.all;
    });
  }
  const auto best = std::ranges::max_element(tallies, {}, [](const auto& entry) { return entry.second.density(); });
  if (best == tallies.end() || best->second.density() < worthwhile * present.density()) return std::nullopt;
  return *best;
}

}  // namespace

std::vector<std::pair<Verdict, int>> counts(const Comparison& comparison) {
  std::map<Verdict, int> tally;
  for (const Row& row : comparison.rows) ++tally[row.verdict];
  return {tally.begin(), tally.end()};
}

std::optional<double> geomean_change(const Comparison& comparison) {
  double sum = 0;
  int count = 0;
  for (const Row& row : comparison.rows) {
    if (!row.busy) continue;
    sum += row.busy->log_ratio.value;
    ++count;
  }
  if (count == 0) return std::nullopt;
  return std::expm1(sum / count);
}

std::vector<const Row*> worst_first(const Comparison& comparison) {
  std::vector<const Row*> rows;
  rows.reserve(comparison.rows.size());
  for (const Row& row : comparison.rows) rows.push_back(&row);
  std::ranges::stable_sort(rows, {}, [](const Row* row) {
    const bool ranked = row->busy && row->verdict != Verdict::same;
    return std::pair(row->verdict, ranked ? -std::abs(row->busy->log_ratio.value) : 0);
  });
  return rows;
}

std::optional<Gathering> gathering(const Comparison& comparison, Verdict verdict) {
  constexpr double most = 0.75;
  std::vector<const Row*> rows;
  Tally tally;
  for (const Row& row : comparison.rows) {
    if (!row.busy) continue;
    rows.push_back(&row);
    ++tally.all;
    tally.flagged += row.verdict == verdict ? 1 : 0;
  }
  const int flagged = tally.flagged;
  if (flagged < 2) return std::nullopt;

  results::Labels where;
  while (const auto best = best_trait(rows, verdict, most * flagged, tally)) {
    where.push_back({.name = std::string(best->first.first), .value = std::string(best->first.second)});
    tally = best->second;
    std::erase_if(rows, [&](const Row* row) { return !has_trait(*row, best->first); });
  }
  if (where.empty()) return std::nullopt;
  return Gathering{.where = where, .inside = tally.flagged, .outside = flagged - tally.flagged, .region = tally.all};
}

}  // namespace wg::verdict

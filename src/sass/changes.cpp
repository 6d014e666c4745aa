#include "sass/changes.hpp"

#include <algorithm>

#include "results/identity.hpp"
#include "sass/line_diff.hpp"
#include "sass/names.hpp"
#include "sass/renaming.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::sass {
namespace {

using Functions = std::vector<const Function*>;

Functions pointers_to(const Binary& binary) {
  Functions all;
  for (const Function& function : binary.functions()) all.push_back(&function);
  return all;
}

/// Moves the functions that have one key and architecture from both lists into `changes`. With `only_if_unique`, it
/// leaves those for which there is a choice.
void pair_by(std::string (*key)(const Function&), bool only_if_unique, Functions& old, Functions& now,
             std::vector<Change>& changes) {
  std::map<std::pair<std::string, int>, std::pair<Functions, Functions>> groups;
  for (const Function* each : std::exchange(old, {}))
    groups[{key(*each), each->architecture_number}].first.push_back(each);
  for (const Function* each : std::exchange(now, {}))
    groups[{key(*each), each->architecture_number}].second.push_back(each);
  for (const auto& [shared, group] : groups) {
    const auto& [olds, news] = group;
    const auto pairs =
        only_if_unique && olds.size() * news.size() != 1 ? 0 : std::min(std::ssize(olds), std::ssize(news));
    std::transform(olds.begin(), olds.begin() + pairs, news.begin(), std::back_inserter(changes),
                   [](auto* a, auto* b) { return Change{a, b}; });
    old.insert(old.end(), olds.begin() + pairs, olds.end());
    now.insert(now.end(), news.begin() + pairs, news.end());
  }
}

/// A tuning is often a template's argument, so a kernel is also followed to a name that differs in those.
std::vector<Change> pair_up(Functions old, Functions now) {
  std::vector<Change> changes;
  pair_by([](const Function& each) { return each.name + to_hex(each.entry.code.hash); }, false, old, now, changes);
  pair_by([](const Function& each) { return each.name; }, false, old, now, changes);
  pair_by([](const Function& each) { return base_name(each.name) + to_hex(each.entry.code.hash); }, false, old, now,
          changes);
  pair_by([](const Function& each) { return base_name(each.name); }, true, old, now, changes);
  for (const Function* each : old) changes.push_back({.old = each, .status = Status::removed});
  for (const Function* each : now) changes.push_back({.now = each, .status = Status::added});
  return changes;
}

results::Kernel as_kernel(const gpu::Code& code) {
  return {.shared_bytes = code.shared_bytes,
          .registers = code.registers,
          .code = to_hex(code.hash),
          .instructions = code.instructions,
          .stack_bytes = code.stack_bytes,
          .spill_bytes = code.spill_bytes};
}

/// "STL +17", the largest first.
std::vector<std::string> mix_changes(const Instructions& old, const Instructions& now) {
  constexpr std::size_t most = 4;
  std::map<std::string, int> gains;
  for (const auto& [operation, count] : mix_of(old)) gains[operation] -= count;
  for (const auto& [operation, count] : mix_of(now)) gains[operation] += count;
  Mix ranked(gains.begin(), gains.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& each) { return std::abs(each.second); });
  std::vector<std::string> words;
  for (const auto& [operation, gain] : ranked) {
    if (gain != 0 && words.size() < most) words.push_back(text::format("{} {:+}", operation, gain));
  }
  return words;
}

/// Both lists are empty where the bytes are the same.
void judge(Change& change, const Instructions& old, const Instructions& now) {
  const gpu::Code &before = change.old->entry.code, &after = change.now->entry.code;
  change.summary = resource_changes(as_kernel(before), as_kernel(after));
  if (before.max_threads != after.max_threads) {
    change.summary.push_back(text::format("launch bounds {} → {}", before.max_threads, after.max_threads));
  }
  if (before.constants != after.constants) change.summary.emplace_back("other constants");
  if (change.summary.empty() && (old == now || differ_only_in_registers(old, now))) {
    change.status = old == now ? Status::identical : Status::renamed_registers;
    return;
  }
  change.status = Status::changed;
  std::ranges::move(mix_changes(old, now), std::back_inserter(change.summary));
  if (change.summary.empty()) change.summary.emplace_back("other operands or order");
  change.diff = unified_diff(old, now);
}

}  // namespace

std::vector<Change> changes_between(const Binary& old, const Binary& now) {
  std::vector<Change> changes = pair_up(pointers_to(old), pointers_to(now));
  Functions old_suspects, new_suspects;
  for (const Change& change : changes) {
    if (change.old == nullptr || change.now == nullptr || change.old->entry.code.hash == change.now->entry.code.hash)
      continue;
    old_suspects.push_back(change.old);
    new_suspects.push_back(change.now);
  }
  std::map<const Function*, Instructions> listings;
  const auto keep = [&](const Function& function, Instructions instructions) {
    listings[&function] = std::move(instructions);
  };
  old.disassemble(old_suspects, keep);
  now.disassemble(new_suspects, keep);
  for (Change& change : changes) {
    if (change.old != nullptr && change.now != nullptr) judge(change, listings[change.old], listings[change.now]);
  }
  std::ranges::stable_sort(changes, {}, [](const Change& each) {
    return std::tie(each.status, each.latest().name, each.latest().architecture_number);
  });
  return changes;
}

std::vector<std::string> unmet(const std::vector<Change>& changes, const std::string& pattern, bool expect_change) {
  std::vector<std::string> lines;
  bool names_any = false;
  for (const Change& change : changes) {
    if (!is_named(change.latest(), pattern) && (change.old == nullptr || !is_named(*change.old, pattern))) continue;
    names_any = true;
    if (change.is_same_computation() != expect_change) continue;
    lines.push_back(text::format("{} was expected to {} on {}: {}", change.latest().name,
                                 expect_change ? "change" : "stay the same", change.latest().architecture,
                                 name(change.status)));
  }
  if (!names_any)
    throw InputError(text::format("no kernel's name holds '{}'; `warpgauge sass FILE` lists them", pattern));
  return lines;
}

}  // namespace wg::sass

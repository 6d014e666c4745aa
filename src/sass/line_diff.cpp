#include "sass/line_diff.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "gpu/cubin.hpp"
#include "sass/renaming.hpp"
#include "support/text.hpp"

namespace wg::sass {
namespace {

using Lines = std::span<const int>;

constexpr int most_edits = 1000;  // in one stretch; time and memory grow with its square
constexpr std::size_t context = 2;

/// Myers's greedy search. Returns a ' ', '-' or '+' for each line of the shortest script, and moves both lists past
/// them. If `most_edits` do not reach the end, the script is the one that gets furthest.
std::string next_stretch(Lines& old, Lines& now) {
  const auto old_size = static_cast<int>(old.size()), new_size = static_cast<int>(now.size());
  std::vector<std::vector<int>> reach;  // [edits][removals]: old lines used up, or -1
  const auto new_lines = [](int used, int edits, int removals) { return used + edits - 2 * removals; };
  const auto entry = [&](int edits, int removals) -> std::pair<int, char> {
    if (edits == 0) return {0, ' '};
    const std::vector<int>& before = reach[static_cast<std::size_t>(edits - 1)];
    const int to_add = removals < edits ? before[static_cast<std::size_t>(removals)] : -1;
    const int to_remove = removals > 0 ? before[static_cast<std::size_t>(removals - 1)] : -1;
    const int added = to_add >= 0 && new_lines(to_add, edits, removals) <= new_size ? to_add : -1;
    const int removed = to_remove >= 0 && to_remove < old_size ? to_remove + 1 : -1;
    return added >= removed ? std::pair(added, '+') : std::pair(removed, '-');
  };

  int edits = -1, best_removals = 0, furthest = -1;
  while (furthest < old_size + new_size && edits < most_edits) {
    std::vector<int> row;
    ++edits;
    furthest = -1;
    for (int removals = 0; removals <= edits; ++removals) {
      int& used = row.emplace_back(entry(edits, removals).first);
      if (used < 0) continue;
      const auto [old_stop, new_stop] =
          std::mismatch(old.begin() + used, old.end(), now.begin() + new_lines(used, edits, removals), now.end());
      used = static_cast<int>(old_stop - old.begin());
      if (const int progress = used + new_lines(used, edits, removals); progress > furthest) {
        furthest = progress;
        best_removals = removals;
      }
    }
    reach.push_back(std::move(row));
  }

  const int old_used = reach.back()[static_cast<std::size_t>(best_removals)];
  old = old.subspan(static_cast<std::size_t>(old_used));
  now = now.subspan(static_cast<std::size_t>(furthest - old_used));
  std::string script;
  for (int removals = best_removals; edits >= 0; --edits) {
    const auto [start, edit] = entry(edits, removals);
    script.append(
        static_cast<std::size_t>(reach[static_cast<std::size_t>(edits)][static_cast<std::size_t>(removals)] - start),
        ' ');
    if (edits > 0) script += edit;
    if (edit == '-') --removals;
  }
  return {script.rbegin(), script.rend()};
}

std::string edit_script(const Instructions& old, const Instructions& now, std::string (*key)(std::string_view)) {
  std::unordered_map<std::string, int> numbers;
  const auto numbered = [&](const Instructions& instructions) {
    std::vector<int> lines;
    for (const std::string& each : instructions)
      lines.push_back(numbers.try_emplace(key(each), numbers.size()).first->second);
    return lines;
  };
  const std::vector<int> old_lines = numbered(old), new_lines = numbered(now);
  std::string script;
  for (Lines old_rest(old_lines), new_rest(new_lines); !old_rest.empty() || !new_rest.empty();)
    script += next_stretch(old_rest, new_rest);
  return script;
}

}  // namespace

std::vector<std::string> unified_diff(const Instructions& old, const Instructions& now) {
  std::string script = edit_script(old, now, outline_of);
  if (script.find_first_not_of(' ') == std::string::npos) {
    script = edit_script(old, now, [](std::string_view line) { return std::string(line); });
  }
  std::vector<std::string> lines;
  bool in_hunk = false;
  for (std::size_t at = 0, old_at = 0, new_at = 0; at < script.size(); ++at) {
    const std::size_t first = at - std::min(at, context);
    const bool shown = std::string_view(script).substr(first, at + context + 1 - first).find_first_not_of(' ') !=
                       std::string_view::npos;
    if (shown && !in_hunk) {
      lines.push_back(
          text::format("@@ -{:#x} +{:#x} @@", old_at * gpu::instruction_bytes, new_at * gpu::instruction_bytes));
    }
    if (shown) lines.push_back(script[at] + (script[at] == '-' ? old[old_at] : now[new_at]));
    in_hunk = shown;
    if (script[at] != '+') ++old_at;
    if (script[at] != '-') ++new_at;
  }
  return lines;
}

}  // namespace wg::sass

#include "fleet/merge.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "driver/sampler.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "verdict/measurement.hpp"

namespace wg::fleet {
namespace {

using results::Case;
using results::Run;
using verdict::CaseName;

int place_of(const results::Device& device, Run& whole) {
  auto found = std::ranges::find_if(
      whole.devices, [&](const auto& each) { return each.name == device.name && each.card == device.card; });
  if (found == whole.devices.end()) found = whole.devices.insert(found, device);
  return static_cast<int>(found - whole.devices.begin());
}

void require_all_shards(const std::vector<NamedRun>& parts) {
  const auto sharded = std::ranges::find_if(parts, [](const NamedRun& part) { return part.run.shard.has_value(); });
  if (sharded == parts.end()) return;
  const results::Shard& first = *sharded->run.shard;
  std::set<int> present;
  for (const auto& [name, run] : parts) {
    if (!run.shard || run.shard->plan != first.plan || run.shard->count != first.count) {
      throw InputError(text::format("{} and {} are not shards of one run: each needs the same cases, N and --timings",
                                    sharded->name, name));
    }
    present.insert(run.shard->number);
  }
  for (int number = 1; number <= first.count; ++number) {
    if (!present.contains(number)) throw InputError(text::format("shard {}/{} is missing", number, first.count));
  }
}

/// By benchmark, and then by axis values, with numbers in numerical order.
bool comes_before(const Case& a, const Case& b) {
  if (a.benchmark != b.benchmark) return a.benchmark < b.benchmark;
  const auto rank = [](const results::Label& axis) {
    const double number = text::to_number(axis.value).value_or(0);
    return std::pair<double, std::string_view>(std::isnan(number) ? 0 : number, axis.value);
  };
  return std::ranges::lexicographical_compare(a.axes, b.axes, {}, rank, rank);
}

}  // namespace

void absorb(Run& whole, Run part) {
  if (whole.cases.empty()) {
    whole.tool = part.tool;
    whole.commit = part.commit;
    whole.valid_when = part.valid_when;
  }
  if (whole.date.empty() || (!part.date.empty() && part.date < whole.date)) whole.date = part.date;
  driver::record(whole, {.toolchain = part.toolchain, .notes = part.notes});
  for (Case& measured : part.cases) {
    const results::Device* device = device_of(part, measured);
    measured.device = device != nullptr ? place_of(*device, whole) : 0;
    whole.cases.push_back(std::move(measured));
  }
}

void put_in_order(Run& run, const std::vector<std::string>& points) {
  std::unordered_map<std::string, std::size_t> position;
  for (const std::string& point : points) position.emplace(point, position.size());
  std::vector<std::vector<Case>> by_point(position.size() + 1);
  for (Case& measured : run.cases) {
    const auto found = position.find(CaseName::of(measured).point());
    by_point[found != position.end() ? found->second : position.size()].push_back(std::move(measured));
  }
  run.cases.clear();
  for (std::vector<Case>& cases : by_point) std::ranges::move(cases, std::back_inserter(run.cases));
}

Run merge(std::vector<NamedRun> parts) {
  require_all_shards(parts);
  Run whole;
  std::unordered_map<std::string, const std::string*> source;
  for (auto& [name, run] : parts) {
    const std::string& first = parts.front().name;
    if (!whole.cases.empty() && run.tool != whole.tool) {
      throw InputError(text::format("{} is from {} and {} from {}, whose times are not comparable", first, whole.tool,
                                    name, run.tool));
    }
    if (!whole.cases.empty() && run.commit != whole.commit) {
      throw InputError(text::format("{} is of commit '{}' and {} of '{}'", first, whole.commit, name, run.commit));
    }
    for (const Case& measured : run.cases) {
      const auto [found, is_new] = source.emplace(CaseName::of(measured).key(), &name);
      if (is_new) continue;
      throw InputError(text::format("{} is in both {} and {}; to use repeated runs, give `compare` their folder",
                                    id(measured), *found->second, name));
    }
    absorb(whole, std::move(run));
  }
  std::ranges::stable_sort(whole.cases, comes_before);
  return whole;
}

}  // namespace wg::fleet

#include "import/case_set.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

using results::Case;
using results::Round;
using results::Status;

/// A round is thirty times the size of a bare value, so a file's further repetitions are kept as launches.
constexpr std::size_t max_repeated_values = 100'000;
constexpr std::size_t interleaved_processes = 64;

std::uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::uint32_t hash_of(const Identity& identity) {
  auto hash = static_cast<std::uint64_t>(identity.device);
  const auto mix = [&](std::string_view text) { hash = std::rotl(hash, 7) * 5 + hash_of(text); };
  mix(identity.benchmark);
  mix(identity.variant);
  for (const Axis& axis : identity.axes) {
    mix(axis.name);
    mix(axis.value);
  }
  return static_cast<std::uint32_t>(hash ^ (hash >> 32));
}

bool matches(const Case& measured, const Identity& identity) {
  return measured.device == identity.device && measured.benchmark == identity.benchmark &&
         measured.variant == identity.variant &&
         std::ranges::equal(measured.axes, identity.axes, [](const results::Label& own, const Axis& other) {
           return own.value == other.value && own.name == other.name;
         });
}

/// Welford's update, with the sum of squares in `sd`.
void pool(results::Series& series, double value, bool is_time) {
  const double step = value - series.mean;
  series.mean += step / static_cast<double>(++series.count);
  series.sd = series.sd.value_or(0) + step * (value - series.mean);
  if (is_time) series.samples_ns.push_back(static_cast<float>(value * 1e9));
}

void finish_pool(results::Series& series) {
  const auto freedom = static_cast<double>(series.count - 1);
  series.sd = freedom > 0 ? std::optional(std::sqrt(series.sd.value_or(0) / freedom)) : std::nullopt;
}

/// Axes are stored as a JSON object, so a name may not repeat.
void number_repeated_names(results::Labels& axes) {
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    while (std::ranges::find(axes.begin(), axis, axis->name, &results::Label::name) != axis) {
      axis->name += text::format("#{}", axis - axes.begin() + 1);
    }
  }
}

/// Different cases can spell one id if their text holds the id's own punctuation.
void require_unique_ids(const std::vector<Case>& cases) {
  std::vector<std::pair<std::uint64_t, const Case*>> ids;
  ids.reserve(cases.size());
  for (const Case& measured : cases) ids.emplace_back(hash_of(text::valid_utf8(id(measured))), &measured);
  std::ranges::sort(ids);
  const auto twin = std::ranges::adjacent_find(ids, {}, [](const auto& entry) { return entry.first; });
  if (twin != ids.end()) throw InputError(text::format("two different cases are both named {}", id(*twin->second)));
}

}  // namespace

void CaseSet::Entry::add_round(Round round) const { (*this)->rounds.push_back(std::move(round)); }

void CaseSet::Entry::add_value(double value, int process) const {
  std::vector<Round>& rounds = (*this)->rounds;
  if (set_->progress_[index_].pools.empty()) {
    if (rounds.empty() || ++set_->repeated_values_ <= max_repeated_values) {
      return add_round({.process = process, .busy = {.mean = value}});
    }
    for (const Round& earlier : std::exchange(rounds, {})) add_launch(earlier.busy.mean);
  }
  add_launch(value);
}

void CaseSet::Entry::add_launch(double value, int process) const {
  std::vector<Round>& rounds = (*this)->rounds;
  std::vector<std::uint32_t>& pools = set_->progress_[index_].pools;
  const auto recent = std::span(pools).last(std::min(pools.size(), interleaved_processes));
  const auto found = std::ranges::find(recent, process, [&](std::uint32_t at) { return rounds[at].process; });
  const std::size_t at = found != recent.end() ? *found : pools.emplace_back(static_cast<std::uint32_t>(rounds.size()));
  if (at == rounds.size()) rounds.push_back({.process = process});
  pool(rounds[at].busy, value, (*this)->unit == std::string_view("s"));
}

void CaseSet::Entry::add_metric(std::string_view name, double value, std::string_view unit) {
  if (!std::isfinite(value)) return;
  std::vector<results::Metric>& metrics = (*this)->metrics;
  const auto is_wanted = [&](const results::Metric& metric) { return metric.name == name && metric.unit == unit; };
  std::size_t at = next_metric_;
  if (at >= metrics.size() || !is_wanted(metrics[at])) {
    at = static_cast<std::size_t>(std::ranges::find_if(metrics, is_wanted) - metrics.begin());
  }
  next_metric_ = at + 1;
  if (at == metrics.size()) {
    if (at == max_metrics) throw InputError(text::format("a case has more than the limit of {} metrics", max_metrics));
    metrics.push_back({.name = std::string(name), .value = value, .unit = std::string(unit)});
    return;
  }
  std::vector<std::uint32_t>& repeats = set_->progress_[index_].metric_repeats;
  repeats.resize(metrics.size());
  const double share = 1.0 / (++repeats[at] + 1);
  metrics[at].value += value * share - metrics[at].value * share;
}

void CaseSet::Entry::add_fact(std::string_view name, std::string_view value) const {
  results::Labels& facts = (*this)->facts;
  if (!value.empty() && !facts.find(name)) facts.push_back({.name = std::string(name), .value = std::string(value)});
}

void CaseSet::Entry::add_note(std::string note) const {
  constexpr std::size_t max_notes = 20;
  std::vector<std::string>& notes = (*this)->notes;
  if (notes.size() < max_notes && std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
}

void CaseSet::Entry::fail(std::string_view reason) const {
  if (std::exchange((*this)->status, Status::failed) != Status::failed) (*this)->reason = reason;
}

void CaseSet::Entry::skip(std::string_view reason) const {
  if ((*this)->reason.empty()) (*this)->reason = reason;
}

CaseSet::Entry CaseSet::open(const Identity& identity) {
  if (2 * cases_.size() >= slots_.size()) grow();
  const std::uint32_t hash = hash_of(identity);
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.number == 0) {
      add_case(identity);
      slot = {.hash = hash, .number = static_cast<std::uint32_t>(cases_.size())};
      return {*this, slot.number - 1, true};
    }
    if (slot.hash == hash && matches(cases_[slot.number - 1], identity)) return {*this, slot.number - 1, false};
  }
}

void CaseSet::grow() {
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(64, 4 * slots_.size())))) {
    if (slot.number == 0) continue;
    std::size_t at = slot.hash;
    while (slots_[at & (slots_.size() - 1)].number != 0) ++at;
    slots_[at & (slots_.size() - 1)] = slot;
  }
}

void CaseSet::add_case(const Identity& identity) {
  if (cases_.size() == max_cases) throw InputError(text::format("more than the limit of {} cases", max_cases));
  if (identity.axes.size() > max_axes) throw InputError(text::format("more than the limit of {} axes", max_axes));
  Case& added = cases_.emplace_back(model_);
  progress_.emplace_back();
  added.benchmark = identity.benchmark;
  added.variant = identity.variant;
  added.device = identity.device;
  added.axes.reserve(identity.axes.size());
  for (const Axis& axis : identity.axes) {
    added.axes.push_back({.name = std::string(axis.name), .value = std::string(axis.value)});
  }
}

void CaseSet::assign_devices(results::Run& run) {
  std::map<int, int> index_of;
  for (const Case& measured : cases_) index_of.try_emplace(measured.device);
  for (auto& [number, index] : index_of) {
    if (devices_.empty()) break;
    index = static_cast<int>(run.devices.size());
    run.devices.push_back(devices_.try_emplace(number, results::Device{.name = "unknown"}).first->second);
  }
  for (Case& measured : cases_) {
    if (index_of.size() > 1) measured.axes.push_back({.name = "Device", .value = std::to_string(measured.device)});
    measured.device = index_of[measured.device];
  }
}

results::Run CaseSet::finish(results::Run run) {
  assign_devices(run);
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    Case& measured = cases_[index];
    number_repeated_names(measured.axes);
    for (const std::uint32_t at : progress_[index].pools) finish_pool(measured.rounds[at].busy);
    if (measured.status == Status::failed) continue;
    if (!measured.rounds.empty()) {
      measured.reason.clear();
    } else {
      measured.status = Status::skipped;
      if (measured.reason.empty()) measured.reason = "no reason is given";
    }
  }
  require_unique_ids(cases_);
  run.cases = std::move(cases_);
  return run;
}

}  // namespace wg::import

#include "import/case_set.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "results/spelling.hpp"
#include "support/error.hpp"
#include "support/huge_pages.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

using results::Case;

constexpr std::size_t cases_per_heap_step = 4096;

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080) == 0;
}

bool matches(const Case& measured, const Identity& identity) {
  return measured.benchmark == identity.benchmark && measured.variant == identity.variant &&
         std::ranges::equal(measured.axes, identity.axes, [](const results::Label& own, const Axis& other) {
           return own.value == other.value && own.name == other.name;
         });
}

bool repeats_a_name(std::span<const Axis> axes) {
  std::uint64_t seen = 0;  // a bit for each name, which spares most comparisons
  for (const Axis& axis : axes) {
    const std::uint64_t bit =
        1ULL << (axis.name.empty() ? 0 : (axis.name.size() * 7 + static_cast<unsigned char>(axis.name.back())) % 64);
    if ((seen & bit) != 0 && std::ranges::find(axes.data(), &axis, axis.name, &Axis::name) != &axis) return true;
    seen |= bit;
  }
  return false;
}

/// Axes are stored as a JSON object, so a name may not repeat.
void number_repeated_names(results::Labels& axes) {
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    while (std::ranges::find(axes.begin(), axis, axis->name, &results::Label::name) != axis) {
      axis->name += text::format("#{}", axis - axes.begin() + 1);
    }
  }
}

}  // namespace

CaseSet::Ticket CaseSet::announce(const Identity& identity) {
  results::spell_id(identity.benchmark, identity.variant, identity.axes, id_);
  if (!is_ascii(id_)) id_ = text::valid_utf8(id_);  // as a results file will hold it
  const Ticket ticket{XXH3_64bits(id_.data(), id_.size())};
  by_id_.prefetch(ticket.hash);
  return ticket;
}

CaseSet::Entry CaseSet::open(const Identity& identity, Ticket ticket) {
  const std::size_t index = by_id_.find_or_add(ticket.hash, [&](std::size_t known) {
    if (cases_[known].device != identity.device) return false;
    if (matches(cases_[known], identity)) return true;
    announce(identity);
    if (text::valid_utf8(results::id(cases_[known])) != id_) return false;
    throw InputError(text::format("two different cases are both named {}", id_));
  });
  const bool is_new = index == cases_.size();
  if (is_new) add_case(identity);
  return {*this, index, is_new};
}

void CaseSet::add_case(const Identity& identity) {
  if (cases_.size() == max_cases) throw InputError(text::format("more than the limit of {} cases", max_cases));
  if (identity.axes.size() > max_axes) throw InputError(text::format("more than the limit of {} axes", max_axes));
  if (cases_.size() == cases_.capacity()) {
    // Long strides move few cases, and room that is never filled takes no memory.
    reserve_large(cases_, std::clamp<std::size_t>(16 * cases_.size(), 32, max_cases));
  }
  Case& added = cases_.emplace_back(model_);
  progress_.emplace_back();
  added.benchmark = std::string(identity.benchmark);
  added.variant = std::string(identity.variant);
  added.device = identity.device;
  added.axes.reserve(identity.axes.size());
  for (const Axis& axis : identity.axes) added.axes.push_back({std::string(axis.name), std::string(axis.value)});
  if (!has_repeated_names_) has_repeated_names_ = repeats_a_name(identity.axes);
  if (cases_.size() == 1 || identity.device != cases_[cases_.size() - 2].device)
    index_of_device_.try_emplace(identity.device);
  if (cases_.size() % cases_per_heap_step == 0) prefer_huge_pages_on_heap(added.axes.data());
}

void CaseSet::list_devices(results::Run& run) {
  for (auto& [number, index] : index_of_device_) {
    if (devices_.empty()) break;
    index = static_cast<int>(run.devices.size());
    run.devices.push_back(devices_.try_emplace(number, results::Device{.name = "unknown"}).first->second);
  }
}

results::Run CaseSet::finish(results::Run run) {
  list_devices(run);
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    Case& measured = cases_[index];
    const bool needs_device = index_of_device_.size() > 1;
    if (needs_device) measured.axes.push_back({.name = "Device", .value = std::to_string(measured.device)});
    if (needs_device || has_repeated_names_) number_repeated_names(measured.axes);
    measured.device = index_of_device_[measured.device];
    Entry(*this, index, false).finish();
  }
  run.cases = std::move(cases_);
  return run;
}

}  // namespace wg::import

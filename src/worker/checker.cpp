#include "worker/checker.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace wg::worker {

using detail::Storage;
using gpu::Scan;
using results::Check;

namespace {

std::runtime_error unwritten(const Storage& storage, const gpu::Tally& tally) {
  return std::runtime_error(text::format("{} is unwritten in {} of {} elements, first at [{}]", storage.name,
                                         tally.count, scan_of(storage, {}).count, tally.first));
}

}  // namespace

Checker::Checker(detail::Setup& setup, Buffers& buffers, Seeds seeds, const detail::Launcher* reference,
                 RunOnce run_once, std::vector<double>& scales)
    : setup_(setup),
      buffers_(buffers),
      seeds_(seeds),
      reference_(reference),
      run_once_(std::move(run_once)),
      scales_(scales) {
  const Check without_expect = reference != nullptr ? Check::reference : Check::written;
  for (const Storage& storage : setup.buffers) {
    if (!storage.is_checked()) continue;
    const Check check = storage.expected.write ? Check::expected : without_expect;
    outputs_.push_back({&storage, check, check == Check::written ? nullptr : setup.arena.allocate(storage.bytes)});
  }
  scales_.resize(outputs_.size());
}

void Checker::derive_truth(std::uint64_t seed) {
  gpu::Platform& platform = setup_.platform;
  buffers_.seed(seed);
  drawn_inputs_ = buffers_.checksum_inputs();
  if (std::ranges::count(outputs_, Check::expected, &Output::check) > 0) {
    buffers_.poison_outputs(buffers_.poison());
    buffers_.reset();
  }
  for (const Output& output : outputs_) {
    if (output.check != Check::expected) continue;
    platform.copy(output.truth, output.storage->data, output.storage->bytes);  // poison, or an inout's first values
    buffers_.produce(output.storage->expected, *output.storage, output.truth, seed);
  }
  if (std::ranges::count(outputs_, Check::reference, &Output::check) > 0) run_once_(*reference_, buffers_.poison());

  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const Output& output = outputs_[i];
    if (output.check == Check::reference) platform.copy(output.truth, output.storage->data, output.storage->bytes);
    if (output.truth == nullptr || output.storage->tolerance.relative == 0) continue;
    // The largest over the seeds so far: a lone sum that happens to cancel says nothing of its rounding errors.
    scales_[i] = std::max(scales_[i], mean_magnitude(*output.storage, output.truth, buffers_.poison()));
  }
}

gpu::Tally Checker::compare(std::size_t index, void* actual) {
  return mismatches(*outputs_[index].storage, actual, outputs_[index].truth, scales_[index], buffers_.poison());
}

void* Checker::saved_copy(const Storage& storage) {
  void* copy = setup_.arena.allocate(storage.bytes);
  setup_.platform.copy(copy, storage.data, storage.bytes);
  return copy;
}

/// Finding the cause overwrites the outputs, so those that disagree are set aside first.
void Checker::require_right(const std::vector<std::size_t>& indices) {
  std::vector<std::pair<std::size_t, void*>> suspects;
  for (const std::size_t index : indices) {
    const Storage& storage = *outputs_[index].storage;
    const gpu::Tally tally = compare(index, storage.data);
    if (tally.count == 0) continue;
    if (storage.role == detail::Role::output && tally.poisoned == tally.count) throw unwritten(storage, tally);
    suspects.emplace_back(index, saved_copy(storage));
  }
  if (suspects.empty()) return;

  derive_truth(seeds_.warm_up);
  std::vector<bool> stale;
  stale.reserve(suspects.size());
  for (const auto& [index, actual] : suspects) stale.push_back(compare(index, actual).count == 0);
  derive_truth(seeds_.timed);

  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const auto& [index, actual] = suspects[i];
    const Storage& storage = *outputs_[index].storage;
    const gpu::Tally tally = compare(index, actual);  // the second seed may have raised the scale
    if (tally.count == 0) continue;
    if (stale[i]) throw std::runtime_error(storage.name + " is stale: it holds the answer for earlier inputs");
    const std::string source = outputs_[index].check == Check::expected ? "expect()" : reference_->who.variant;
    throw wrong(storage, actual, outputs_[index].truth, tally, source);
  }
}

/// A right value may look like the poison, so an element is unwritten only if it also keeps a second poison.
void Checker::require_written(const detail::Launcher& launcher, const Storage& storage) {
  Scan scan = scan_of(storage, Scan::Kind::unwritten);
  scan.other = storage.data;
  scan.poison = scan.other_poison = buffers_.poison();
  if (setup_.platform.run(scan).count == 0) return;

  scan.data = saved_copy(storage);
  scan.other_poison = 0xA5;
  run_once_(launcher, scan.other_poison);
  if (const gpu::Tally tally = setup_.platform.run(scan); tally.count > 0) throw unwritten(storage, tally);
  run_once_(launcher, buffers_.poison());
}

Check Checker::check(const detail::Launcher& launcher) {
  if (buffers_.checksum_inputs() != drawn_inputs_) {
    throw std::runtime_error("it wrote to an input; a buffer that is read and written must be declared with inout()");
  }
  Check weakest = outputs_.empty() ? Check::none : Check::expected;
  std::vector<std::size_t> with_truth;
  for (std::size_t index = 0; index < outputs_.size(); ++index) {
    const Output& output = outputs_[index];
    const Check check = output.check == Check::reference && &launcher == reference_ ? Check::written : output.check;
    weakest = std::min(weakest, check);
    if (check != Check::written) with_truth.push_back(index);
    if (check == Check::written && output.storage->role == detail::Role::output)
      require_written(launcher, *output.storage);
  }
  require_right(with_truth);
  if (outputs_.empty() && launcher.verify && launcher.verify()) return Check::reference;
  return weakest;
}

}  // namespace wg::worker

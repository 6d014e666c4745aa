#include "worker/buffers.hpp"

#include "support/text.hpp"

namespace wg::worker {

using detail::Role;
using detail::Storage;
using gpu::Scan;

Scan scan_of(const Storage& storage, Scan::Kind kind) {
  return {.kind = kind,
          .element = storage.element,
          .count = storage.bytes / gpu::size_of(storage.element),
          .data = storage.data};
}

double mean_magnitude(const Storage& storage, const void* values, std::uint8_t poison) {
  Scan scan = scan_of(storage, Scan::Kind::magnitude);
  scan.data = const_cast<void*>(values);
  scan.poison = poison;
  const gpu::Tally tally = storage.platform->run(scan);
  return tally.count > 0 ? tally.sum / static_cast<double>(tally.count) : 0;
}

gpu::Tally mismatches(const Storage& storage, const void* actual, const void* truth, double scale,
                      std::uint8_t poison) {
  Scan scan = scan_of(storage, Scan::Kind::compare);
  scan.data = const_cast<void*>(actual);
  scan.other = truth;
  scan.poison = poison;
  scan.tolerance = storage.tolerance;
  scan.tolerance.absolute += storage.tolerance.relative * scale;
  return storage.platform->run(scan);
}

std::runtime_error wrong(const Storage& storage, const void* actual, const void* truth, const gpu::Tally& tally,
                         std::string_view source) {
  const auto first_of = [&](const void* data) {
    const unsigned size = gpu::size_of(storage.element);
    std::uint64_t bits = 0;
    storage.platform->copy(&bits, static_cast<const char*>(data) + tally.first * size, size);
    return gpu::decode(storage.element, bits);
  };
  return std::runtime_error(text::format("{} is wrong in {} of {} elements: [{}] is {:.9g}, and {} gives {:.9g}",
                                         storage.name, tally.count, scan_of(storage, {}).count, tally.first,
                                         first_of(actual), source, first_of(truth)));
}

// As floating point, 0xFF bytes are NaN, and 0x7F bytes are NaN or huge.
Buffers::Buffers(detail::Setup& setup, int round) : setup_(setup), poison_(round % 2 == 0 ? 0xFF : 0x7F) {
  for (const Storage& storage : setup.buffers) {
    if (storage.role == Role::inout) originals_[&storage] = setup.arena.allocate(storage.bytes);
  }
}

void Buffers::produce(const detail::Producer& producer, const Storage& storage, void* to, std::uint64_t seed) {
  gpu::Platform& platform = setup_.platform;
  if (!producer.on_host || platform.timer() == results::Timer::host) {
    producer.write(platform.stream(), to, seed);
    return platform.finish();
  }
  void* const staging = setup_.arena.staging.at_least(storage.bytes);
  platform.copy(staging, to, storage.bytes);
  producer.write(platform.stream(), staging, seed);
  platform.copy(to, staging, storage.bytes);
}

void Buffers::seed(std::uint64_t seed) {
  for (const Storage& storage : setup_.buffers) {
    seed = gpu::mix(seed + 1);
    if (!storage.is_filled()) continue;
    if (storage.filler.write) {
      produce(storage.filler, storage, storage.data, seed);
    } else {
      Scan fill = scan_of(storage, Scan::Kind::fill);
      fill.distribution = storage.distribution;
      fill.seed = seed;
      setup_.platform.run(fill);
    }
  }
  for (const detail::Launch& prepare : setup_.preparations) prepare(setup_.platform.stream());
  setup_.platform.finish();
  for (const auto& [storage, original] : originals_) setup_.platform.copy(original, storage->data, storage->bytes);
}

std::uint64_t Buffers::checksum_inputs() {
  std::uint64_t checksum = 0;
  for (const Storage& storage : setup_.buffers) {
    if (storage.role != Role::input) continue;
    Scan scan = scan_of(storage, Scan::Kind::checksum);
    if ((storage.bytes | reinterpret_cast<std::uintptr_t>(storage.data)) % 8 == 0) {  // wider loads are quicker
      scan.element = Element::u64;
      scan.count = storage.bytes / 8;
    }
    checksum = gpu::mix(checksum) + setup_.platform.run(scan).checksum;
  }
  return checksum;
}

void Buffers::poison_outputs(std::uint8_t byte) {
  for (const Storage& storage : setup_.buffers) {
    if (storage.role == Role::output) setup_.platform.set(storage.data, byte, storage.bytes);
  }
}

void Buffers::reset() {
  for (const auto& [storage, original] : originals_) setup_.platform.copy(storage->data, original, storage->bytes);
  for (const detail::Launch& step : setup_.resets) step(setup_.platform.stream());
}

}  // namespace wg::worker

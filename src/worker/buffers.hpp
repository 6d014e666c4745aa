#pragma once

#include "worker/setup.hpp"

namespace wg::worker {

/// Puts a round's buffers into the state that a launch starts from.
class Buffers {
 public:
  /// The poison alternates between rounds, so a right value that looks like it hides nothing for long.
  Buffers(detail::Setup& setup, int round);

  /// Draws the inputs, and runs the benchmark's preparations.
  void seed(std::uint64_t seed);
  std::uint64_t checksum_inputs();

  std::uint8_t poison() const { return poison_; }
  void poison_outputs(std::uint8_t byte);
  /// Restores the inouts, and runs the benchmark's resets.
  void reset();
  bool needs_reset() const { return !originals_.empty() || !setup_.resets.empty(); }

  /// Has `producer` write `to`, which is as large as `storage`.
  void produce(const detail::Producer& producer, const detail::Storage& storage, void* to, std::uint64_t seed);

 private:
  detail::Setup& setup_;
  std::uint8_t poison_;
  std::map<const detail::Storage*, void*> originals_;  // of inouts
};

/// A scan of all of `storage`.
gpu::Scan scan_of(const detail::Storage& storage, gpu::Scan::Kind kind);

/// The mean of |values|, which are as many as `storage` has.
double mean_magnitude(const detail::Storage& storage, const void* values, std::uint8_t poison);

/// Where `actual` is outside `storage`'s tolerance of `truth`, whose mean magnitude is `scale`.
gpu::Tally mismatches(const detail::Storage& storage, const void* actual, const void* truth, double scale,
                      std::uint8_t poison);

/// The error for those mismatches, with the first of them and the `source` of the truth.
std::runtime_error wrong(const detail::Storage& storage, const void* actual, const void* truth, const gpu::Tally& tally,
                         std::string_view source);

}  // namespace wg::worker

#pragma once

#include <functional>

#include "worker/buffers.hpp"

namespace wg::worker {

/// Decides whether a launcher's outputs are right, and if not, names the cause.
class Checker {
 public:
  /// The warm-up runs on other inputs than the timed launches, which is what gives a cached answer away.
  struct Seeds {
    std::uint64_t warm_up, timed;
  };
  /// Launches once from a clean state, and waits.
  using RunOnce = std::function<void(const detail::Launcher&, std::uint8_t poison)>;

  /// `reference` gives the values of outputs that have no `expect`, and may be null. `scales` holds each output's
  /// typical magnitude, and is kept from round to round.
  Checker(detail::Setup& setup, Buffers& buffers, Seeds seeds, const detail::Launcher* reference, RunOnce run_once,
          std::vector<double>& scales);

  /// Draws the inputs for the timed launches and finds the right outputs.
  void prepare() { derive_truth(seeds_.timed); }

  /// Looks at what the last launch left, and throws the cause if it is at fault. Returns the weakest check made.
  results::Check check(const detail::Launcher& launcher);

 private:
  struct Output {
    const detail::Storage* storage;
    results::Check check;
    void* truth;  // null if there is none
  };

  void derive_truth(std::uint64_t seed);
  gpu::Tally compare(std::size_t index, void* actual);
  void require_right(const std::vector<std::size_t>& indices);
  void require_written(const detail::Launcher& launcher, const detail::Storage& storage);
  void* saved_copy(const detail::Storage& storage);

  detail::Setup& setup_;
  Buffers& buffers_;
  Seeds seeds_;
  const detail::Launcher* reference_;
  RunOnce run_once_;
  std::vector<double>& scales_;
  std::vector<Output> outputs_;
  std::uint64_t drawn_inputs_ = 0;  // their checksum
};

}  // namespace wg::worker

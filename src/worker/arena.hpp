#pragma once

#include <deque>

#include "gpu/platform.hpp"

namespace wg::worker {

/// The memory of one case. Earlier rounds' blocks are kept, up to a cap, because a freed block is the next one handed
/// out, and every round would then have the same placement.
class Arena {
 public:
  explicit Arena(gpu::Platform& platform) : platform_(platform), cap_(platform.memory_to_hold()) {}
  Arena(Arena&&) = delete;
  ~Arena();

  /// Valid until next_round(). Throws if there is no room even without the earlier rounds.
  void* allocate(std::size_t bytes);
  void next_round();

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  void keep_at_most(std::size_t bytes);

  gpu::Platform& platform_;
  std::size_t cap_;
  std::deque<Block> blocks_;  // oldest first
  std::size_t earlier_blocks_ = 0;
  std::size_t earlier_bytes_ = 0;
};

}  // namespace wg::worker

#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "gpu/platform.hpp"

namespace wg::worker {

/// Outlasts rounds, since touching fresh pages takes longer than a reference on the host does.
class HostMemory {
 public:
  void* at_least(std::size_t bytes) {
    words_.resize(std::max(words_.size(), bytes / sizeof(std::max_align_t) + 1));
    return words_.data();
  }

 private:
  std::vector<std::max_align_t> words_;
};

/// The memory that rounds run on. Earlier rounds' blocks are kept, up to a cap, because a freed block is the next one
/// handed out, and every round would then have the same placement.
class Arena {
 public:
  explicit Arena(gpu::Platform& platform) : platform_(platform), cap_(platform.memory_to_hold()) {}

  gpu::Platform& platform() const { return platform_; }

  /// Valid until end_round(). Throws if there is no room even without the earlier rounds.
  void* allocate(std::size_t bytes);
  /// Keeps memory that a benchmark allocated in the same way. It is freed when `owner` goes.
  void hold(std::size_t bytes, std::shared_ptr<void> owner);
  void end_round();

  HostMemory staging;                             // for values that the host computes
  std::map<std::size_t, HostMemory> host_copies;  // by the number of the buffer

 private:
  struct Block {
    std::shared_ptr<void> owner;
    bool is_ours = false;
  };
  /// By size, in the order to free them: the largest, whose placement matters least, and among equals the oldest.
  using Blocks = std::multimap<std::size_t, Block, std::greater<>>;

  void* reuse(std::size_t bytes);
  void use(std::size_t bytes, Block block);
  void keep_at_most(std::size_t bytes);

  gpu::Platform& platform_;
  std::size_t cap_;
  Blocks in_use_;
  Blocks held_;
  std::size_t total_bytes_ = 0;  // of both
};

}  // namespace wg::worker

#include "worker/arena.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::worker {

void* Arena::allocate(std::size_t bytes) {
  void* memory = platform_.allocate(bytes);
  if (memory == nullptr) {
    keep_at_most(0);
    memory = platform_.allocate(bytes);
  }
  if (memory == nullptr) {
    throw std::runtime_error("out of memory: no room for " + units::with_prefix(static_cast<double>(bytes), "B"));
  }
  hold(bytes, {memory, [&platform = platform_, bytes](void* block) { platform.release(block, bytes); }});
  return memory;
}

void Arena::hold(std::size_t bytes, std::shared_ptr<void> owner) {
  in_use_.emplace_back(std::max<std::size_t>(bytes, 1), std::move(owner));
}

void Arena::end_round() {
  for (const auto& block : in_use_) held_bytes_ += held_.insert(block)->first;
  in_use_.clear();
  keep_at_most(cap_);
}

void Arena::keep_at_most(std::size_t bytes) {
  while (held_bytes_ > bytes) held_bytes_ -= held_.extract(held_.begin()).key();
}

}  // namespace wg::worker

#include "worker/arena.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::worker {

void* Arena::allocate(std::size_t bytes) {
  bytes = std::max<std::size_t>(bytes, 1);
  if (void* memory = reuse(bytes)) return memory;
  void* memory = platform_.allocate(bytes);
  if (memory == nullptr) {
    keep_at_most(0);
    memory = platform_.allocate(bytes);
  }
  if (memory == nullptr) {
    throw std::runtime_error("out of memory: no room for " + units::with_prefix(static_cast<double>(bytes), "B"));
  }
  const auto release = [&platform = platform_, bytes](void* block) { platform.release(block, bytes); };
  use(bytes, {.owner = {memory, release}, .is_ours = true});
  return memory;
}

/// Takes the block that would otherwise be freed to make room for this one. That spares the driver's slow wipe.
void* Arena::reuse(std::size_t bytes) {
  if (held_.empty() || total_bytes_ + bytes <= cap_) return nullptr;
  const auto next = held_.begin();
  if (next->first != bytes || !next->second.is_ours) return nullptr;
  void* const memory = in_use_.insert(held_.extract(next))->second.owner.get();
  platform_.set(memory, 0, bytes);  // what an earlier round left in scratch memory could make a wrong launcher pass
  return memory;
}

void Arena::hold(std::size_t bytes, std::shared_ptr<void> owner) {
  use(std::max<std::size_t>(bytes, 1), {.owner = std::move(owner)});
}

void Arena::use(std::size_t bytes, Block block) {
  in_use_.emplace(bytes, std::move(block));
  total_bytes_ += bytes;
}

void Arena::end_round() {
  held_.merge(in_use_);
  keep_at_most(cap_);
}

void Arena::keep_at_most(std::size_t bytes) {
  while (total_bytes_ > bytes && !held_.empty()) total_bytes_ -= held_.extract(held_.begin()).key();
}

}  // namespace wg::worker

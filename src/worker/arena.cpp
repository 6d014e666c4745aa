#include "worker/arena.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

namespace wg::worker {

Arena::~Arena() {
  for (const Block& block : blocks_) platform_.release(block.memory);
}

void* Arena::allocate(std::size_t bytes) {
  void* memory = platform_.allocate(bytes);
  if (memory == nullptr) {
    keep_at_most(0);
    memory = platform_.allocate(bytes);
  }
  if (memory == nullptr) {
    throw std::runtime_error("out of memory: no room for " + units::with_prefix(static_cast<double>(bytes), "B"));
  }
  blocks_.push_back({.memory = memory, .bytes = bytes});
  return memory;
}

void Arena::next_round() {
  for (; earlier_blocks_ < blocks_.size(); ++earlier_blocks_) earlier_bytes_ += blocks_[earlier_blocks_].bytes;
  keep_at_most(cap_);
}

void Arena::keep_at_most(std::size_t bytes) {
  for (; earlier_bytes_ > bytes; --earlier_blocks_) {
    platform_.release(blocks_.front().memory);
    earlier_bytes_ -= blocks_.front().bytes;
    blocks_.pop_front();
  }
}

}  // namespace wg::worker

#include "support/huge_pages.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>

namespace wg {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr int heap_step = 64 << 20;

}  // namespace

void prefer_huge_pages(const void* block, std::size_t bytes) {
  if (block == nullptr || bytes < 2 * huge_page) return;
  const std::size_t lead = huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page;
  ::madvise(const_cast<char*>(static_cast<const char*>(block)) + lead, bytes - lead, MADV_HUGEPAGE);
}

void prefer_huge_pages_on_heap(const void* latest) {
  ::mallopt(M_TOP_PAD, heap_step);  // or the heap never has a whole huge page ahead of it
  prefer_huge_pages(latest, heap_step);
}

}  // namespace wg

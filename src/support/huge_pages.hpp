// Filling memory 4 KiB at a time takes as long as reading a large file does, and most Linux systems give huge pages
// only on request. Both requests are hints, whose failure changes nothing but speed.
#pragma once

#include <cstddef>

namespace wg {

/// For a large block that is about to be filled.
void prefer_huge_pages(const void* block, std::size_t bytes);

/// For the small blocks that will be allocated after `latest`. It lasts for some tens of megabytes.
void prefer_huge_pages_on_heap(const void* latest);

}  // namespace wg

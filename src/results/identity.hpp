#pragma once

#include "results/model.hpp"

namespace wg::results {

/// A hash of all that a launch asks of the GPU: each kernel's code, shape and arguments. Names do not count, nor do the
/// contents of memory. Absent if any part is unknown.
std::optional<std::uint64_t> launch_identity(const std::vector<Kernel>& kernels);

/// Such as "spills 0 → 96 bytes", the most telling first.
std::vector<std::string> resource_changes(const Kernel& old, const Kernel& now);

/// "scan" for "void cub::scan<int, Tuning<256>>(int*)".
std::string bare_name(std::string_view kernel);

/// "8x12" for {8, 12, 1}.
std::string shape_text(const std::vector<int>& sides);

}  // namespace wg::results

#pragma once

#include <optional>

#include "gpu/cubin.hpp"

namespace wg::sass {

/// The share of a multiprocessor's warps that blocks of `threads` can fill, with no dynamic shared memory. Absent for
/// an architecture (90 for sm_90) that is not known.
std::optional<double> occupancy(const gpu::Code& code, int architecture, int threads);

}  // namespace wg::sass

// DLPack arrays as the engine's buffers.
#pragma once

#include <nanobind/ndarray.h>

#include "worker/setup.hpp"

namespace wg::python {

using Array = nanobind::ndarray<nanobind::ro>;
/// Passing an array as this type copies it if it is strided.
using DenseArray = nanobind::ndarray<nanobind::ro, nanobind::c_contig>;

Element element_of(nanobind::dlpack::dtype type);

/// Whether an array is in the memory that `platform` works on.
bool lies_on(const gpu::Platform& platform, const Array& array);

/// Adds a buffer that is the array's own memory. Throws unless that is one block, on the set-up's platform.
detail::Storage& adopt(detail::Setup& setup, detail::Role role, Array array);

/// Copies `values`, from host or GPU memory, to a buffer like `storage`. Throws if type or size differ.
void copy_values(const DenseArray& values, const detail::Storage& storage, void* to);

/// Throws if `actual` is not within tolerance of `expected`. False if the two cannot be compared. `scale` is the
/// typical magnitude of `expected`, and grows from round to round.
bool require_close(gpu::Platform& platform, const DenseArray& actual, const DenseArray& expected,
                   std::optional<Tolerance> tolerance, double& scale);

}  // namespace wg::python

// Each part of the module is defined in the file of its name. warpgauge/_native.pyi states the Python side.
#pragma once

#include <nanobind/nanobind.h>

#include "worker/round.hpp"

namespace wg::python {

void define_case(nanobind::module_& module);
void define_measuring(nanobind::module_& module);
void define_results(nanobind::module_& module);
void define_gating(nanobind::module_& module);

/// A set-up that calls `function` with a _native.Case.
worker::SetUp set_up_of(nanobind::object function);

}  // namespace wg::python

#include "bindings.hpp"
#include "support/error.hpp"
#include "support/version.hpp"

NB_MODULE(_native, module) {
  namespace nb = nanobind;
  nb::set_leak_warnings(false);  // a worker's benchmarks live until the process ends
  nb::exception<wg::InputError>(module, "InputError", PyExc_ValueError);  // NOLINT(*-throw-keyword-missing, *-raii)
  module.attr("version") = nb::str(wg::version.data(), wg::version.size());
  wg::python::define_results(module);
  wg::python::define_case(module);
  wg::python::define_measuring(module);
  wg::python::define_gating(module);
}

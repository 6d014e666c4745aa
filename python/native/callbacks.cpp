#include "callbacks.hpp"

#include <nanobind/stl/string.h>

namespace wg::python {

void rethrow(const nb::python_error& error) {
  const nb::module_ errors = nb::module_::import_("warpgauge.errors");
  if (error.matches(errors.attr("Skip"))) throw detail::Skip{nb::str(error.value()).c_str()};
  throw std::runtime_error(nb::cast<std::string>(errors.attr("describe")(error.value())));
}

detail::Launch launch_of(nb::object function) {
  return detail::Launch([held = shared(std::move(function))](cudaStream_t /*stream*/) { locked([&] { (*held)(); }); });
}

}  // namespace wg::python

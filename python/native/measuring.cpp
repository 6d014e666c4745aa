#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "callbacks.hpp"
#include "cli/command.hpp"
#include "local/session.hpp"
#include "results/fields.hpp"

namespace wg::python {
namespace {

using namespace nb::literals;

struct Options {
  bool on_host = false;
  driver::Settings settings;
};

void make_options(Options* self, bool on_host, std::optional<int> device, const std::string& mode,
                  const std::string& cache, const std::string& timer, const std::string& valid_when) {
  Options options{.on_host = on_host};
  if (!on_host) options.settings.gpu.device = device ? *device : gpu::current_device();
  cli::parse_value(mode, options.settings.mode);
  cli::parse_value(cache, options.settings.cache);
  cli::parse_value(timer, options.settings.gpu.timer);
  json::read(json::Document(valid_when).root(), options.settings.valid_when);
  new (self) Options(std::move(options));
}

template <class Run>
auto unlocked(const std::string& name, nb::object function, const Options& options, Run run) {
  const worker::SetUp set_up = set_up_of(std::move(function));
  const nb::gil_scoped_release release;
  return run(local::Job{
      .point = {.benchmark = name, .on_host = options.on_host}, .set_up = set_up, .settings = options.settings});
}

}  // namespace

void define_measuring(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def("__init__", &make_options, "on_host"_a, "device"_a.none(), "mode"_a, "cache"_a, "timer"_a, "valid_when"_a);
  module.def("measure",
             [](const std::string& name, nb::object set_up, const Options& options, double precision, double max_time) {
               return unlocked(name, std::move(set_up), options, [&](const local::Job& job) {
                 return local::measure(job, {.precision = precision, .max_seconds = max_time});
               });
             });
  module.def("compare", [](const std::string& name, nb::object set_up, const Options& options, double margin) {
    return unlocked(name, std::move(set_up), options,
                    [&](const local::Job& job) { return local::compare(job, {.margin = margin}); });
  });
}

}  // namespace wg::python

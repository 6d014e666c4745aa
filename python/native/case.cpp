#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <warpgauge/benchmark.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "callbacks.hpp"
#include "support/error.hpp"
#include "worker/serve.hpp"

namespace wg::python {
namespace {

using namespace nb::literals;

/// Python code may keep this past the set-up, when there is no Case behind it any more.
class CaseHandle {
 public:
  explicit CaseHandle(Case& open) : open_(&open) {}

  void close() { open_ = nullptr; }
  Case& front() const {
    if (open_ == nullptr) throw InputError("a case can be described only while its set-up runs");
    return *open_;
  }
  detail::Setup& setup() const { return front().setup(); }
  detail::Storage& buffer(std::size_t index) const { return setup().buffers.at(index); }

 private:
  Case* open_;
};

/// Compares what a variant returned with what the reference did. It lives as long as the round.
struct ResultCheck {
  gpu::Platform* platform;
  std::map<std::size_t, double>* scales;
};

void add_launcher(const CaseHandle& self, std::string name, bool is_reference, nb::object launch, nb::object verify) {
  detail::Launcher launcher{.who = {std::move(name), is_reference}, .launch = launch_of(std::move(launch))};
  if (!verify.is_none()) {
    auto& scales = self.front().once([] { return std::map<std::size_t, double>(); });  // one for each launcher
    launcher.verify = [held = shared(std::move(verify)), check = ResultCheck{&self.setup().platform, &scales}] {
      return locked([&] { return nb::cast<bool>((*held)(ResultCheck(check))); });
    };
  }
  self.setup().add_launcher(std::move(launcher));
}

void define_buffers(nb::module_& module, nb::class_<CaseHandle>& handle) {
  nb::enum_<detail::Role>(module, "Role")
      .value("input", detail::Role::input)
      .value("output", detail::Role::output)
      .value("inout", detail::Role::inout);
  [[maybe_unused]] const nb::class_<Distribution> opaque(module, "Distribution");
  module.def("uniform", &uniform, "low"_a, "high"_a);
  module.def("normal", &normal, "mean"_a, "sd"_a);

  handle.def("adopt", [](const CaseHandle& self, detail::Role role, Array array) {
    adopt(self.setup(), role, std::move(array));
    return self.setup().buffers.size() - 1;
  });
  handle.def("draw", [](const CaseHandle& self, std::size_t index, Distribution from) {
    self.buffer(index).distribution = from;
  });
  handle.def("fill", [](const CaseHandle& self, std::size_t index, nb::object fill) {
    self.buffer(index).filler.write =
        decltype(detail::Producer::write)([held = shared(std::move(fill))](cudaStream_t, void*, std::uint64_t seed) {
          locked([&] { (*held)(seed >> 33); });
        });
  });
  handle.def("tolerate", [](const CaseHandle& self, std::size_t index, double relative, double absolute) {
    detail::set_tolerance(self.buffer(index), {.relative = relative, .absolute = absolute});
  });
  handle.def("expect", [](const CaseHandle& self, std::size_t index, nb::object compute) {
    detail::Storage& storage = self.buffer(index);
    storage.expected.write = decltype(detail::Producer::write)(
        [held = shared(std::move(compute)), &storage](cudaStream_t, void* to, std::uint64_t) {
          locked([&] {
            DenseArray values;
            if (!nb::try_cast((*held)(), values)) throw InputError("the function given to expect() returned no array");
            copy_values(values, storage, to);
          });
        });
  });
  nb::class_<ResultCheck>(module, "ResultCheck")
      .def(
          "__call__",
          [](const ResultCheck& self, std::size_t index, const DenseArray& actual, const DenseArray& expected,
             std::optional<std::pair<double, double>> given) {
            const auto tolerance = given ? std::optional(Tolerance{given->first, given->second}) : std::nullopt;
            return require_close(*self.platform, actual, expected, tolerance, (*self.scales)[index]);
          },
          "index"_a, "actual"_a, "expected"_a, "tolerance"_a.none());
}

/// `axes` holds each axis's name and values. Values of one kind that the driver knows may be overridden freely.
void define_benchmark(std::string_view name, const std::vector<std::pair<std::string, nb::list>>& axes,
                      const std::vector<std::string>& closed_axes, bool on_host, nb::object set_up) {
  detail::Definition& definition = detail::define(name);
  for (const auto& [axis, values] : axes) {
    detail::add_axis(definition, axis, std::ranges::count(closed_axes, axis) > 0);
    for (const nb::handle value : values) {
      if (nb::isinstance<nb::int_>(value)) {
        detail::add_value(definition, nb::cast<std::int64_t>(value));
      } else if (nb::isinstance<nb::float_>(value)) {
        detail::add_value(definition, nb::cast<double>(value));
      } else {
        detail::add_value(definition, nb::cast<std::string_view>(value));
      }
    }
  }
  if (on_host) detail::set_on_host(definition);
  detail::set_setup(definition, set_up_of(std::move(set_up)));
}

}  // namespace

worker::SetUp set_up_of(nb::object function) {
  return worker::SetUp([held = shared(std::move(function))](Case& open) {
    locked([&] {
      const nb::object handle = nb::cast(CaseHandle(open));
      const std::unique_ptr<CaseHandle, void (*)(CaseHandle*)> closer(nb::inst_ptr<CaseHandle>(handle),
                                                                      [](CaseHandle* done) { done->close(); });
      (*held)(handle);
    });
  });
}

void define_case(nb::module_& module) {
  using Self = const CaseHandle&;
  nb::class_<CaseHandle> handle(module, "Case");
  define_buffers(module, handle);
  handle.def("axis", [](Self self, std::string_view name) { return self.front().axis<std::string>(name); })
      .def_prop_ro("seed", [](Self self) { return self.setup().seed; })
      .def_prop_ro("stream", [](Self self) { return reinterpret_cast<std::uintptr_t>(self.front().stream()); })
      .def("once", [](Self self, const nb::object& make) { return *self.front().once([&] { return shared(make()); }); })
      .def("add_launcher", &add_launcher, "name"_a, "is_reference"_a, "launch"_a, "verify"_a.none())
      .def("unavailable",
           [](Self self, std::string_view name, std::string_view why) { self.front().unavailable(name, why); })
      .def("reset", [](Self self, nb::object step) { self.setup().resets.push_back(launch_of(std::move(step))); })
      .def("prepare",
           [](Self self, nb::object step) { self.setup().preparations.push_back(launch_of(std::move(step))); })
      .def("bytes", [](Self self, double count) { self.front().bytes(count); })
      .def("items", [](Self self, double count) { self.front().items(count); })
      .def("flops", [](Self self, double count,
                       std::string_view precision) { self.front().flops(count, detail::precision_named(precision)); })
      .def("margin", [](Self self, double fraction) { self.front().margin(fraction); })
      .def("library",
           [](Self self, std::string_view name, std::string_view version) { self.front().library(name, version); });
  module.def("define_benchmark", &define_benchmark);
  module.def("serve", &worker::serve_if_asked, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace wg::python

// Python objects in the hands of the engine, which runs without the interpreter's lock.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "worker/setup.hpp"

namespace wg::python {

namespace nb = nanobind;

/// A shared `T` that holds Python references, and takes the lock to let go of them.
template <class T>
std::shared_ptr<T> shared(T value) {
  return {new T(std::move(value)), [](T* held) {
            if (!nb::is_alive()) return;
            const nb::gil_scoped_acquire lock;
            delete held;
          }};
}

/// Throws what the engine understands: a Skip, or the exception's type, message and place on one line.
[[noreturn]] void rethrow(const nb::python_error& error);

/// Runs `step` under the lock.
template <class Step>
auto locked(Step step) {
  const nb::gil_scoped_acquire lock;
  try {
    return step();
  } catch (const nb::python_error& error) {
    rethrow(error);
  }
}

/// Calls `function` with no arguments.
detail::Launch launch_of(nb::object function);

}  // namespace wg::python

// What every operation of the module does around its kernel.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>
#include <warpgauge/kernels/launch.hpp>

namespace wg::python {

using Input = nanobind::ndarray<nanobind::ro>;
using Output = nanobind::ndarray<>;

struct Where {
  std::uintptr_t stream = 0;
  std::optional<Output> workspace;
  bool portable = false;
};

/// Makes an array's GPU the current one, and finds workspace: the caller's, or some from the stream's own pool.
class Call {
 public:
  Call(const Input& first, const Where& where, std::size_t workspace_bytes);
  Call(Call&&) = delete;
  ~Call();

  const kernels::Launch& launch() const { return launch_; }
  /// Throws unless the array is one contiguous block on this call's GPU.
  void require_block(const Input& array, const char* name) const;

 private:
  struct DeviceScope {
    int before = 0;
    int device;
    explicit DeviceScope(const Input& array);
    DeviceScope(DeviceScope&&) = delete;
    ~DeviceScope();
  };

  DeviceScope scope_;
  kernels::Launch launch_;
  bool owns_workspace_ = false;
};

/// Whether dimensions `from` onward are laid out as in a contiguous C array.
bool is_dense_from(const Input& array, std::size_t from);

void define_histogram(nanobind::module_& module);

}  // namespace wg::python

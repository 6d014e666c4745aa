#include "call.hpp"

#include <nanobind/stl/optional.h>

namespace wg::python {
namespace {

namespace nb = nanobind;

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) throw kernels::CudaError(status, action);
}

bool is_on_gpu(const Input& array) {
  return array.device_type() == nb::device::cuda::value || array.device_type() == nb::device::cuda_managed::value;
}

}  // namespace

bool is_dense_from(const Input& array, std::size_t from) {
  std::int64_t block = 1;
  for (std::size_t i = array.ndim(); i-- > from;) {
    if (array.shape(i) > 1 && array.stride(i) != block) return array.size() == 0;
    block *= static_cast<std::int64_t>(array.shape(i));
  }
  return true;
}

Call::DeviceScope::DeviceScope(const Input& array) : device(array.device_id()) {
  if (!is_on_gpu(array)) throw std::invalid_argument("the arrays must be in GPU memory");
  check(cudaGetDevice(&before), "finding the current GPU");
  check(cudaSetDevice(device), "choosing the arrays' GPU");
}

Call::DeviceScope::~DeviceScope() {
  if (before != device) cudaSetDevice(before);
}

Call::Call(const Input& first, const Where& where, std::size_t workspace_bytes)
    : scope_(first),
      launch_{.stream = reinterpret_cast<cudaStream_t>(where.stream),  // NOLINT(performance-no-int-to-ptr)
              .path = where.portable ? kernels::Path::portable : kernels::Path::best} {
  if (where.workspace) {
    require_block(Input(*where.workspace), "the workspace");
    launch_.workspace = {.data = where.workspace->data(), .bytes = where.workspace->nbytes()};
  } else if (workspace_bytes > 0) {
    check(cudaMallocAsync(&launch_.workspace.data, workspace_bytes, launch_.stream), "allocating workspace");
    launch_.workspace.bytes = workspace_bytes;
    owns_workspace_ = true;
  }
}

Call::~Call() {
  if (owns_workspace_) cudaFreeAsync(launch_.workspace.data, launch_.stream);
}

void Call::require_block(const Input& array, const char* name) const {
  if (is_on_gpu(array) && array.device_id() == scope_.device && is_dense_from(array, 0)) return;
  throw std::invalid_argument(std::string(name) + " must be contiguous, and on the same GPU as the other arrays");
}

}  // namespace wg::python

NB_MODULE(_kernels, module) {
  using namespace nanobind::literals;
  nanobind::class_<wg::python::Where>(module, "Where")
      .def(nanobind::init<std::uintptr_t, std::optional<wg::python::Output>, bool>(), "stream"_a,
           "workspace"_a.noconvert().none(), "portable"_a);
  wg::python::define_histogram(module);
}

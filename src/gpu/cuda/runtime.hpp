// Errors and ownership for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace wg::gpu {

inline std::string describe(cudaError_t status) {
  return std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ")";
}

inline void require(cudaError_t status, const char* what = "the GPU reported") {
  if (status != cudaSuccess) throw std::runtime_error(std::string(what) + ": " + describe(status));
}

template <auto Destroy>
struct Calls {
  template <class T>
  void operator()(T* resource) const {
    Destroy(resource);
  }
};

using Stream = std::unique_ptr<CUstream_st, Calls<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Calls<cudaEventDestroy>>;
template <class T>
using DeviceMemory = std::unique_ptr<T, Calls<cudaFree>>;
template <class T>
using MappedMemory = std::unique_ptr<T, Calls<cudaFreeHost>>;

template <class T>
DeviceMemory<T> device_memory(std::size_t bytes = sizeof(T)) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return DeviceMemory<T>(static_cast<T*>(memory));
}

/// Host memory that kernels reach by the same pointer.
template <class T>
MappedMemory<T> mapped_memory() {
  void* memory = nullptr;
  require(cudaHostAlloc(&memory, sizeof(T), cudaHostAllocMapped));
  return MappedMemory<T>(new (memory) T{});
}

inline int attribute_of(int device, cudaDeviceAttr attribute) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

}  // namespace wg::gpu

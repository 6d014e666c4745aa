#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "device.hpp"

namespace wg::kernels {

// Skips without a GPU, and owns device memory until the test ends.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) GTEST_SKIP() << "no GPU";
  }

  // Exactly as large as asked, so that memcheck sees any overrun, and full of garbage.
  template <class T>
  T* allocate(std::size_t count) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, count * sizeof(T)), "allocating");
    allocations_.emplace_back(memory, cudaFree);
    check_cuda(cudaMemset(memory, 0xA5, count * sizeof(T)), "poisoning");
    return static_cast<T*>(memory);
  }

  template <class T>
  T* upload(const std::vector<T>& values) {
    T* const memory = allocate<T>(values.size());
    check_cuda(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice), "uploading");
    return memory;
  }

  template <class T>
  static std::vector<T> download(const T* memory, std::size_t count) {
    std::vector<T> values(count);
    check_cuda(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost), "downloading");
    return values;
  }

 private:
  std::vector<std::unique_ptr<void, cudaError_t (*)(void*)>> allocations_;
};

}  // namespace wg::kernels

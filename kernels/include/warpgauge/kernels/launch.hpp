// What every operation of the kernel library takes and throws.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace wg::kernels {

enum class Path : std::uint8_t {
  best,      // Hopper's resources on Hopper, the portable path elsewhere
  portable,  // only what every GPU since sm_80 has
};

// Device memory that a call may overwrite. Its contents need no preparation and mean nothing afterwards.
struct Workspace {
  void* data = nullptr;
  std::size_t bytes = 0;
};

// Where a call runs. The stream belongs to the current device.
struct Launch {
  cudaStream_t stream = nullptr;
  Workspace workspace{};
  Path path = Path::best;
};

// The CUDA runtime refused a call. A bad argument is a std::invalid_argument instead.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, const std::string& action)
      : std::runtime_error(action + ": " + cudaGetErrorString(code)), code_(code) {}

  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

}  // namespace wg::kernels

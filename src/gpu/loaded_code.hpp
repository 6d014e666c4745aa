#pragma once

#include <map>
#include <optional>

#include "gpu/cubin.hpp"

namespace wg::gpu {

/// Has CUPTI report the code and the arguments of this process's kernels, if it is called before the GPU is opened.
/// That takes CUPTI's one subscription for good, so it is not for a process that may run a profiler of its own.
void identify_kernels();
bool identifies_kernels();

/// The kernels of the modules that a process has loaded.
class LoadedCode {
 public:
  /// A module that cannot be read leaves its kernels unknown.
  void add(std::string_view cubin);

  /// A trace gives no module, so where two have different code that fits, the answer is nothing.
  std::optional<Code> find(std::string_view name, int registers) const;

 private:
  std::map<std::string, std::vector<Code>, std::less<>> by_name_;
};

}  // namespace wg::gpu

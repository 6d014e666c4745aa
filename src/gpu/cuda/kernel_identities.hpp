#pragma once

#include <cupti_callbacks.h>

#include <atomic>
#include <mutex>
#include <span>

#include "gpu/activity.hpp"
#include "gpu/loaded_code.hpp"

namespace wg::gpu {

/// Learns through CUPTI's callbacks what its activity records leave out: a kernel's code and its arguments.
class KernelIdentities {
 public:
  /// It learns nothing if a profiler has the subscription. The object must then last as long as the process.
  void subscribe(void* cupti_library);

  /// Arguments are noted only while this is on.
  void note_arguments(bool wanted) { noting_ = wanted; }

  /// Call it while the launches' memory is still allocated, which is how addresses are told from other numbers.
  void identify(std::span<Activity> trace);

 private:
  static void CUPTIAPI call_back(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

  std::atomic<bool> noting_{false};
  std::mutex mutex_;  // callbacks come on any thread
  LoadedCode code_;
  std::map<std::uint32_t, std::string> arguments_;  // by Activity::call
};

}  // namespace wg::gpu

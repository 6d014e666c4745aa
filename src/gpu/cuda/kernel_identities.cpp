#include "gpu/cuda/kernel_identities.hpp"

#include <cupti.h>

#include <cstring>
#include <utility>

#include "gpu/cuda/runtime.hpp"
#include "gpu/libraries.hpp"
#include "support/hash.hpp"

namespace wg::gpu {
namespace {

constexpr std::array launch_calls{CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
                                  CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz};

/// Each value starts on a multiple of eight bytes, so that every address fills one word.
void append(std::string& words, const void* value, std::size_t bytes) {
  words.append(static_cast<const char*>(value), bytes).append((8 - bytes % 8) % 8, '\0');
}

/// The driver API also takes the arguments as one block, in a list of keys and values.
std::optional<std::string> packed_arguments(void** extra) {
  const void* block = nullptr;
  const std::size_t* bytes = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) block = extra[1];
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) bytes = static_cast<const std::size_t*>(extra[1]);
  }
  if (block == nullptr || bytes == nullptr) return std::nullopt;
  std::string words;
  append(words, block, *bytes);
  return words;
}

/// A launch takes a CUfunction or a CUkernel, and each has its own query.
std::optional<std::string> arguments_of(CUfunction function, void** values, void** extra) {
  if (values == nullptr && extra != nullptr) return packed_arguments(extra);
  static void* const driver = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  static const auto of_function = WARPGAUGE_SYMBOL(driver, cuFuncGetParamInfo);
  static const auto of_kernel = WARPGAUGE_SYMBOL(driver, cuKernelGetParamInfo);
  if (of_function == nullptr || of_kernel == nullptr) return std::nullopt;
  std::string words;
  for (std::size_t index = 0, offset = 0, bytes = 0;; ++index) {
    CUresult status = of_function(function, index, &offset, &bytes);
    if (status == CUDA_ERROR_INVALID_HANDLE)
      status = of_kernel(reinterpret_cast<CUkernel>(function), index, &offset, &bytes);
    if (status == CUDA_ERROR_INVALID_VALUE) return words;  // past the last
    if (status != CUDA_SUCCESS || values == nullptr) return std::nullopt;
    append(words, values[index], bytes);
  }
}

std::optional<std::string> arguments_of(const CUpti_CallbackData& call) {
  const std::string_view name = call.functionName;
  if (name.starts_with("cuLaunchKernelEx")) {
    const auto& launch = *static_cast<const cuLaunchKernelEx_params*>(call.functionParams);
    auto words = arguments_of(launch.f, launch.kernelParams, launch.extra);
    for (const CUlaunchAttribute& attribute : std::span(launch.config->attrs, words ? launch.config->numAttrs : 0)) {
      append(*words, &attribute.id, sizeof attribute.id);
      append(*words, &attribute.value, sizeof(int));  // the rest of the union is seldom set
    }
    return words;
  }
  if (name.starts_with("cuLaunchCooperativeKernel")) {
    const auto& launch = *static_cast<const cuLaunchCooperativeKernel_params*>(call.functionParams);
    return arguments_of(launch.f, launch.kernelParams, nullptr);
  }
  const auto& launch = *static_cast<const cuLaunchKernel_params*>(call.functionParams);
  return arguments_of(launch.f, launch.kernelParams, launch.extra);
}

bool is_address(std::uint64_t word) {
  if (word >> 32 == 0 || word >> 57 != 0) return false;
  cudaPointerAttributes found{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (cudaPointerGetAttributes(&found, reinterpret_cast<const void*>(word)) != cudaSuccess) cudaGetLastError();
  return found.type != cudaMemoryTypeUnregistered;
}

/// Every round has other allocations, so of an address only the alignment counts.
std::uint64_t hash_without_addresses(std::string_view words, std::uint64_t hash) {
  for (std::size_t at = 0; at < words.size(); at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &words[at], sizeof word);
    hash = hash_of(is_address(word) ? ~(word % 256) : word, hash);
  }
  return hash;
}

}  // namespace

void KernelIdentities::subscribe(void* cupti_library) {
  const auto take_subscription = WARPGAUGE_SYMBOL(cupti_library, cuptiSubscribe);
  const auto enable = WARPGAUGE_SYMBOL(cupti_library, cuptiEnableCallback);
  CUpti_SubscriberHandle subscriber = nullptr;
  if (take_subscription == nullptr || take_subscription(&subscriber, call_back, this) != CUPTI_SUCCESS) return;
  enable(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
  for (const auto call : launch_calls) enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, call);
}

void KernelIdentities::call_back(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId /*id*/, const void* data) {
  auto& identities = *static_cast<KernelIdentities*>(self);
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    const void* descriptor = static_cast<const CUpti_ResourceData*>(data)->resourceDescriptor;
    const auto& module = *static_cast<const CUpti_ModuleResourceData*>(descriptor);
    const std::scoped_lock lock(identities.mutex_);
    identities.code_.add({module.pCubin, module.cubinSize});
    return;
  }
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || !identities.noting_) return;
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite != CUPTI_API_EXIT || *static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS)
    return;
  auto words = arguments_of(call);
  const std::scoped_lock lock(identities.mutex_);
  if (words) identities.arguments_[call.correlationId] = std::move(*words);
}

void KernelIdentities::identify(std::span<Activity> trace) {
  std::unique_lock lock(mutex_);
  const auto arguments = std::exchange(arguments_, {});
  for (Activity& work : trace) work.code = code_.find(work.name, work.registers);
  lock.unlock();  // a thread that loads a module holds the driver's locks while it waits for ours
  for (Activity& work : trace) {
    const auto noted = arguments.find(work.call);
    if (noted == arguments.end() || work.grid[0] == 0) continue;
    work.arguments = hash_without_addresses(noted->second, work.arguments);
    work.arguments_known = true;
  }
}

}  // namespace wg::gpu

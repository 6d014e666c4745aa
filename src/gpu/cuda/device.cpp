// A GPU's identity from CUDA, and its state from NVML.
#define XXH_INLINE_ALL
#include <nvml.h>
#include <xxhash.h>

#include <array>

#include "gpu/cuda/runtime.hpp"
#include "gpu/libraries.hpp"
#include "gpu/monitor.hpp"
#include "gpu/peaks.hpp"
#include "gpu/platform.hpp"
#include "support/text.hpp"

// Drivers of every age have the calls that newer headers mark as deprecated.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace wg::gpu {
namespace {

void require_device(int device) {
  int count = 0;
  int driver = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) throw Unavailable("no NVIDIA driver is installed");
  if (status != cudaSuccess) throw Unavailable(describe(status));
  if (device >= count)
    throw Unavailable(text::format("there is no GPU {}: CUDA sees {}, counted from 0", device, count));
}

class NvmlMonitor final : public Monitor {
 public:
  /// NVML numbers GPUs in its own way and ignores CUDA_VISIBLE_DEVICES, so the bus address is what ties the two.
  explicit NvmlMonitor(const char* bus_address) {
    if (!call(WARPGAUGE_SYMBOL(library_, nvmlInit_v2))) return;
    if (!call(WARPGAUGE_SYMBOL(library_, nvmlDeviceGetHandleByPciBusId_v2), bus_address, &device_)) device_ = nullptr;
  }

  results::GpuState read() const override {
    results::GpuState state{.throttle = throttle(), .on_ac_power = on_ac_power()};
    if (device_ == nullptr) return state;
    if (unsigned mhz = 0; call(clock_, device_, NVML_CLOCK_SM, &mhz)) state.sm_clock_mhz = mhz;
    if (unsigned degrees = 0; call(temperature_, device_, NVML_TEMPERATURE_GPU, &degrees))
      state.temperature_c = degrees;
    return state;
  }

  std::optional<std::vector<results::Throttle>> throttle() const override {
    unsigned long long mask = 0;
    if (device_ == nullptr || !call(throttle_, device_, &mask)) return std::nullopt;
    return results::throttles_in(mask);
  }

  std::optional<double> energy() const override {
    unsigned long long millijoules = 0;
    if (device_ == nullptr || !call(energy_, device_, &millijoules)) return std::nullopt;
    return static_cast<double>(millijoules) / 1e3;
  }

  std::optional<std::string> driver_version() const override {
    std::array<char, NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE> version{};
    if (!call(WARPGAUGE_SYMBOL(library_, nvmlSystemGetDriverVersion), version.data(), unsigned{version.size()})) {
      return std::nullopt;
    }
    return version.data();
  }

 private:
  template <class Function, class... Args>
  static bool call(Function function, Args... arguments) {
    return function != nullptr && function(arguments...) == NVML_SUCCESS;
  }

  void* library_ = ::dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  nvmlDevice_t device_ = nullptr;
  decltype(&nvmlDeviceGetCurrentClocksThrottleReasons) throttle_ =
      WARPGAUGE_SYMBOL(library_, nvmlDeviceGetCurrentClocksThrottleReasons);
  decltype(&nvmlDeviceGetClockInfo) clock_ = WARPGAUGE_SYMBOL(library_, nvmlDeviceGetClockInfo);
  decltype(&nvmlDeviceGetTemperature) temperature_ = WARPGAUGE_SYMBOL(library_, nvmlDeviceGetTemperature);
  decltype(&nvmlDeviceGetTotalEnergyConsumption) energy_ =
      WARPGAUGE_SYMBOL(library_, nvmlDeviceGetTotalEnergyConsumption);
};

}  // namespace

std::unique_ptr<Monitor> open_monitor(int device) {
  require_device(device);
  std::array<char, NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE> bus_address{};
  require(cudaDeviceGetPCIBusId(bus_address.data(), bus_address.size(), device));
  return std::make_unique<NvmlMonitor>(bus_address.data());
}

results::Device describe_device(int device) {
  require_device(device);
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, device));
  return {.name = properties.name,
          .card = text::format("{:016x}", XXH3_64bits(&properties.uuid, sizeof properties.uuid)),
          .compute_capability = text::format("{}.{}", properties.major, properties.minor),
          .multiprocessors = properties.multiProcessorCount,
          .l2_bytes = properties.l2CacheSize,
          .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem),
          .peaks = peaks_of({.compute_capability = 10 * properties.major + properties.minor,
                             .multiprocessors = properties.multiProcessorCount,
                             .sm_clock_hz = 1e3 * attribute_of(device, cudaDevAttrClockRate),
                             .memory_clock_hz = 1e3 * attribute_of(device, cudaDevAttrMemoryClockRate),
                             .memory_bus_bits = properties.memoryBusWidth})};
}

}  // namespace wg::gpu

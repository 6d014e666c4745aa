#include "gpu/platform.hpp"

#include <cuda_profiler_api.h>

#include <future>

#include "gpu/census.hpp"
#include "gpu/cuda/burst_runner.hpp"
#include "results/limits.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

namespace wg::gpu {
namespace {

class CudaPlatform final : public Platform {
 public:
  CudaPlatform(Stream stream, BurstRunner bursts, const results::Device& device, int callers_device)
      : stream_(std::move(stream)),
        bursts_(std::move(bursts)),
        multiprocessors_(device.multiprocessors),
        peaks_(device.peaks),
        callers_device_(callers_device) {
    copy(running_tally_.get(), tally_.get(), sizeof(Tally));
    run({});  // loads the kernels
  }

  results::Timer timer() const override { return bursts_.timer().kind(); }
  cudaStream_t stream() const override { return stream_.get(); }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status != cudaErrorMemoryAllocation) require(status);
    if (status != cudaSuccess) cudaGetLastError();
    return memory;
  }
  /// The driver wipes freed memory in the background, with about a sixth of the bandwidth, which a kernel then lacks.
  void release(void* memory, std::size_t bytes) override {
    constexpr double slower_than_peak = 12;  // with a factor of two to spare
    cudaFree(memory);
    const auto at_peak = limit_of(results::Work{.bytes = static_cast<double>(bytes)}, peaks_);
    wiped_at_ = std::max(wiped_at_, now()) + (at_peak ? slower_than_peak * at_peak->time : 0);
  }
  void settle() override { sleep_for(wiped_at_ - now()); }
  std::size_t memory_to_hold() override {
    std::size_t free = 0, total = 0;
    require(cudaMemGetInfo(&free, &total));
    return std::min(total / 32, free / 8);  // several workers may share the GPU
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  }
  void set(void* memory, std::uint8_t byte, std::size_t bytes) override {
    require(cudaMemsetAsync(memory, byte, bytes, stream()));
  }
  Tally run(const Scan& scan) override {
    launch_scan(scan, running_tally_.get(), tally_.get(), multiprocessors_, stream());
    require(cudaGetLastError());
    if (scan.kind == Scan::Kind::fill) return {};
    require(cudaStreamSynchronize(stream()));
    return *tally_;
  }

  void finish() override {
    const cudaError_t launched = cudaGetLastError();
    require(cudaDeviceSynchronize());
    require(launched, "the launch failed");
  }
  bool recover() override {
    cudaGetLastError();
    return cudaDeviceSynchronize() == cudaSuccess;
  }

  Timing time(const Burst& burst, Habits& habits) override {
    settle();
    return bursts_.run(burst, habits);
  }
  void pause() override {
    bursts_.timer().pause();
    if (callers_device_ != device_) cudaSetDevice(callers_device_);
  }
  void resume() override {
    callers_device_ = current_device();
    require(cudaSetDevice(device_));
    bursts_.timer().resume();
  }
  void profile(const std::function<void()>& launch) override {
    finish();
    require(cudaProfilerStart());
    launch();
    finish();
    require(cudaProfilerStop());
  }

 private:
  Stream stream_;
  BurstRunner bursts_;
  int multiprocessors_;
  std::vector<results::Peak> peaks_;
  double wiped_at_ = 0;
  int device_ = current_device();
  int callers_device_;
  DeviceMemory<Tally> running_tally_ = device_memory<Tally>();
  MappedMemory<Tally> tally_ = mapped_memory<Tally>();
};

std::unique_ptr<LaunchTimer> open_timer(std::optional<results::Timer> wanted, cudaStream_t stream,
                                        std::vector<std::string>& notes) {
  try {
    if (wanted != results::Timer::events) return open_cupti_timer();
  } catch (const Unavailable& error) {
    if (wanted) throw;
    notes.push_back(text::format("Timed with events, which read a few µs longer than CUPTI: {}.", error.what()));
  }
  return open_event_timer(stream);
}

}  // namespace

int current_device() {
  int device = 0;
  return cudaGetDevice(&device) == cudaSuccess ? device : 0;
}

Gpu open_gpu(int device, std::optional<results::Timer> timer) try {
  [[maybe_unused]] const auto loading =
      std::async(std::launch::async, timer == results::Timer::events ? +[] {} : preload_cupti);
  Gpu gpu{.device = describe_device(device)};
  auto opening_monitor = std::async(std::launch::async, open_monitor, device);
  const int callers_device = current_device();
  gpu.exclusive = attribute_of(device, cudaDevAttrComputeMode) == cudaComputeModeExclusiveProcess;
  require(cudaSetDevice(device), gpu.exclusive ? "cannot open the GPU, whose compute mode admits one process at a time"
                                               : "cannot open the GPU");
  cudaStream_t raw_stream = nullptr;
  require(cudaStreamCreate(&raw_stream));  // a blocking stream, so that set-up code may use the default one
  Stream stream(raw_stream);
  auto launch_timer = open_timer(timer, raw_stream, gpu.notes);

  auto monitor = opening_monitor.get();
  if (const auto driver = monitor->driver_version()) gpu.toolchain.push_back({"driver", *driver});
  gpu.toolchain.push_back({"CUDA", cuda_version(CUDART_VERSION)});
  BurstRunner bursts(raw_stream, std::move(launch_timer), std::move(monitor),
                     static_cast<std::size_t>(gpu.device.l2_bytes));
  gpu.platform = std::make_unique<CudaPlatform>(std::move(stream), std::move(bursts), gpu.device, callers_device);
  return gpu;
} catch (const std::runtime_error& error) {
  throw Unavailable(error.what());
}

}  // namespace wg::gpu

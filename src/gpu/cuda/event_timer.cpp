#include <cuda.h>

#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"

namespace wg::gpu {
namespace {

template <class Function>
Function driver_function(const char* name) {
  constexpr unsigned first_version_with_context_events = 12050;
  void* function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, first_version_with_context_events, cudaEnableDefault);
  if (function == nullptr) throw Unavailable("the event timer needs a driver for CUDA 12.5 or later");
  return reinterpret_cast<Function>(function);
}

Event new_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  require(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

/// Events see one stream, so every other stream is made to start after the first event and end before the second.
class EventTimer final : public LaunchTimer {
 public:
  explicit EventTimer(cudaStream_t stream) : stream_(stream) {
    driver_function<decltype(&cuCtxGetCurrent)>("cuCtxGetCurrent")(&context_);
  }

  results::Timer kind() const override { return results::Timer::events; }

  void begin(int launches) override {
    while (std::ssize(events_) < 2L * launches) events_.push_back(new_event(cudaEventDefault));
    used_ = 0;
  }

  void before_launch() override {
    cudaEvent_t start = events_.at(used_++).get();
    require(cudaEventRecord(start, stream_));
    require(static_cast<cudaError_t>(all_wait_(context_, start)));
  }

  void after_launch() override {
    require(static_cast<cudaError_t>(record_all_(context_, joined_.get())));
    require(cudaStreamWaitEvent(stream_, joined_.get()));
    require(cudaEventRecord(events_.at(used_++).get(), stream_));
  }

  LaunchTimes collect() override {
    LaunchTimes times;
    for (std::size_t i = 0; i < used_; i += 2) {
      float milliseconds = 0;
      require(cudaEventElapsedTime(&milliseconds, events_[i].get(), events_[i + 1].get()));
      times.busy_ns.push_back(std::round(milliseconds * 1e6F));
    }
    return times;
  }

 private:
  cudaStream_t stream_;
  CUcontext context_ = nullptr;
  decltype(&cuCtxWaitEvent) all_wait_ = driver_function<decltype(all_wait_)>("cuCtxWaitEvent");
  decltype(&cuCtxRecordEvent) record_all_ = driver_function<decltype(record_all_)>("cuCtxRecordEvent");
  Event joined_ = new_event(cudaEventDisableTiming);
  std::vector<Event> events_;
  std::size_t used_ = 0;
};

}  // namespace

std::unique_ptr<LaunchTimer> open_event_timer(cudaStream_t stream) { return std::make_unique<EventTimer>(stream); }

}  // namespace wg::gpu

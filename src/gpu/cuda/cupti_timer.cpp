#include <cupti_activity.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "gpu/cuda/kernel_identities.hpp"
#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch_timer.hpp"
#include "gpu/cuda/runtime.hpp"
#include "gpu/libraries.hpp"
#include "support/clock.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::gpu {
namespace {

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMSET,
                                  CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2};

/// Two CUPTIs in one process do not work, so one that is there already, such as PyTorch's, comes first.
void* load_cupti() {
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    if (void* loaded = ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) return loaded;
  }
  const std::string name = text::format("libcupti.so.{}", CUDART_VERSION / 1000);
  void* library = ::dlopen(name.c_str(), RTLD_LAZY);
  return library != nullptr ? library : ::dlopen((WARPGAUGE_CUPTI_FOLDER "/" + name).c_str(), RTLD_LAZY);
}

struct Cupti {
  Cupti() {
    if (identifies_kernels()) identities.subscribe(library);
  }

  void* library = load_cupti();
  decltype(&cuptiActivityEnable) enable = WARPGAUGE_SYMBOL(library, cuptiActivityEnable);
  decltype(&cuptiActivityDisable) disable = WARPGAUGE_SYMBOL(library, cuptiActivityDisable);
  decltype(&cuptiActivityFlushAll) flush = WARPGAUGE_SYMBOL(library, cuptiActivityFlushAll);
  decltype(&cuptiActivityGetNextRecord) next_record = WARPGAUGE_SYMBOL(library, cuptiActivityGetNextRecord);
  decltype(&cuptiActivityGetNumDroppedRecords) dropped = WARPGAUGE_SYMBOL(library, cuptiActivityGetNumDroppedRecords);
  decltype(&cuptiActivityRegisterCallbacks) set_callbacks = WARPGAUGE_SYMBOL(library, cuptiActivityRegisterCallbacks);
  decltype(&cuptiGetTimestamp) timestamp = WARPGAUGE_SYMBOL(library, cuptiGetTimestamp);
  decltype(&cuptiGetResultString) result_string = WARPGAUGE_SYMBOL(library, cuptiGetResultString);

  // CUPTI's callbacks carry no pointer of ours, and come on any thread.
  std::mutex mutex;
  std::vector<Activity> trace;
  std::size_t lost = 0;
  KernelIdentities identities;
};

Cupti& cupti() {
  static auto* const instance = new Cupti;  // never destroyed: CUPTI may call back while the process exits
  return *instance;
}

void require(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* meaning = "an unknown error";
  cupti().result_string(result, &meaning);
  throw Unavailable(text::format("CUPTI reported {}", meaning));
}

template <class Record>
Activity activity_of(const CUpti_Activity* any, std::string_view name) {
  const auto& record = *reinterpret_cast<const Record*>(any);
  Activity activity{.name = name,
                    .call = record.correlationId,
                    .stream = record.streamId,
                    .start_ns = record.start,
                    .end_ns = record.end};
  if constexpr (requires { record.bytes; }) {
    activity.arguments = record.bytes;
    activity.arguments_known = true;
  }
  if constexpr (requires { record.copyKind; }) {
    activity.arguments = hash_of(record.copyKind, hash_of(record.srcKind, hash_of(record.dstKind, record.bytes)));
  }
  return activity;
}

/// Later versions of these records only add fields at the end. CUPTI keeps a kernel's name for good.
std::optional<Activity> activity_of(const CUpti_Activity* record) {
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) return activity_of<CUpti_ActivityMemset4>(record, "memset");
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) return activity_of<CUpti_ActivityMemcpy5>(record, "memcpy");
  if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) return activity_of<CUpti_ActivityMemcpyPtoP4>(record, "peer memcpy");
  if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) return std::nullopt;
  const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
  Activity activity = activity_of<CUpti_ActivityKernel9>(record, kernel.name != nullptr ? kernel.name : "kernel");
  activity.grid = {kernel.gridX, kernel.gridY, kernel.gridZ};
  activity.block = {kernel.blockX, kernel.blockY, kernel.blockZ};
  activity.shared_bytes = kernel.staticSharedMemory + kernel.dynamicSharedMemory;
  activity.registers = kernel.registersPerThread;
  const std::uint32_t carveout =
      kernel.isSharedMemoryCarveoutRequested != 0 ? kernel.sharedMemoryCarveoutRequested + 1U : 0;
  for (const auto setting : {kernel.clusterX, kernel.clusterY, kernel.clusterZ, carveout}) {
    activity.arguments = hash_of(setting, activity.arguments);
  }
  return activity;
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  *size = std::size_t{64} << 10;  // CUPTI zeroes each, and every flush takes a new one
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *max_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t /*size*/,
                          std::size_t used) {
  Cupti& api = cupti();
  const std::scoped_lock lock(api.mutex);
  for (CUpti_Activity* record = nullptr; api.next_record(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (const auto activity = activity_of(record)) api.trace.push_back(*activity);
  }
  std::size_t lost = 0;
  api.dropped(context, stream, &lost);
  api.lost += lost;
  std::free(buffer);
}

/// A reading of CUPTI's clock beside ours. PyTorch's profiler leaves CUPTI counting CPU cycles, not nanoseconds.
struct Moment {
  std::uint64_t ticks = 0;
  double seconds = 0;

  static Moment take() {
    for (int tries = 1;; ++tries) {  // again if this thread was interrupted in between
      Moment moment{.seconds = now()};
      cupti().timestamp(&moment.ticks);
      if (now() - moment.seconds < 1e-6 * tries) return moment;
    }
  }
};

class CuptiTimer final : public LaunchTimer {
 public:
  ~CuptiTimer() override { pause(); }

  void pause() override {
    for (; enabled_ > 0; --enabled_) cupti().disable(traced_kinds.at(enabled_ - 1));
    cupti().flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);  // so that the next user of CUPTI is handed no buffer of ours
  }

  /// Whoever used CUPTI last has replaced its callbacks. A marker on the default stream tells that stream's number.
  void resume() override {
    require(cupti().set_callbacks(lend_buffer, take_buffer));
    for (; enabled_ < traced_kinds.size(); ++enabled_) require(cupti().enable(traced_kinds.at(enabled_)));
    resumed_ = Moment::take();
    launch_closing(nullptr);
    gpu::require(cudaDeviceSynchronize());
    const std::vector<Activity> trace = take_trace().first;
    const auto marker = std::ranges::find(trace.rbegin(), trace.rend(), closing_kernel, &Activity::name);
    if (marker == trace.rend()) throw Unavailable("CUPTI delivers no records; is a profiler attached?");
    default_stream_ = marker->stream;
  }

  results::Timer kind() const override { return results::Timer::cupti; }

  void begin(int /*launches*/) override {
    if (std::exchange(uncollected_, true)) take_trace();  // a burst that threw has left its markers
    launches_ = 0;
  }
  void before_launch() override { cupti().identities.note_arguments(launches_++ == 0); }
  void after_launch() override { cupti().identities.note_arguments(false); }

  LaunchTimes collect() override {
    uncollected_ = false;
    auto [trace, lost] = take_trace();
    to_nanoseconds(trace);
    cupti().identities.identify(trace);
    LaunchTimes times = attribute(std::move(trace), default_stream_);
    times.incomplete |= lost > 0;
    return times;
  }

 private:
  static std::pair<std::vector<Activity>, std::size_t> take_trace() {
    Cupti& api = cupti();
    require(api.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
    const std::scoped_lock lock(api.mutex);
    return {std::exchange(api.trace, {}), std::exchange(api.lost, 0)};
  }

  void to_nanoseconds(std::vector<Activity>& trace) const {
    const Moment moment = Moment::take();
    const double ns_per_tick =
        1e9 * (moment.seconds - resumed_.seconds) / static_cast<double>(moment.ticks - resumed_.ticks);
    if (std::abs(ns_per_tick - 1) < 0.02) return;
    for (Activity& work : trace) {
      if (work.start_ns == 0) continue;
      // Rounded to doubles, timestamps this large would lose their last digits.
      for (std::uint64_t* time : {&work.start_ns, &work.end_ns}) {
        *time = static_cast<std::uint64_t>(static_cast<long double>(*time) * ns_per_tick);
      }
    }
  }

  Moment resumed_;
  std::uint32_t default_stream_ = 0;
  std::size_t enabled_ = 0;
  int launches_ = 0;  // since begin()
  bool uncollected_ = false;
};

}  // namespace

void preload_cupti() { cupti(); }

std::unique_ptr<LaunchTimer> open_cupti_timer() {
  if (cupti().library == nullptr) {
    throw Unavailable(
        text::format("libcupti.so.{} was not found; add its folder to LD_LIBRARY_PATH", CUDART_VERSION / 1000));
  }
  auto timer = std::make_unique<CuptiTimer>();
  timer->resume();
  return timer;
}

}  // namespace wg::gpu

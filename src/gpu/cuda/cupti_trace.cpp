#include "gpu/cuda/cupti_trace.hpp"

#include <cuda_runtime_api.h>
#include <cupti.h>

#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include "gpu/libraries.hpp"
#include "gpu/platform.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::gpu {
namespace {

constexpr std::array traced_kinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMSET,
                                  CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2};

std::string library_name() { return text::format("libcupti.so.{}", CUDART_VERSION / 1000); }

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

/// These are the records of CUDA 12.0. Later versions only add fields at the end. CUPTI keeps a kernel's name for good.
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

/// CUPTI's callbacks carry no pointer of ours, and come on any thread.
struct Inbox {
  std::mutex mutex;
  decltype(&cuptiActivityGetNextRecord) next_record = nullptr;
  std::set<void*> lent;
  Trace trace;
};

Inbox& inbox() {
  static auto* const instance = new Inbox;  // never destroyed: CUPTI may call back while the process exits
  return *instance;
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  *size = std::size_t{64} << 10;  // CUPTI zeroes each, and every flush takes a new one
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *max_records = 0;
  const std::scoped_lock lock(inbox().mutex);
  inbox().lent.insert(*buffer);
}

void CUPTIAPI take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                          std::size_t used) {
  auto& [mutex, next_record, lent, trace] = inbox();
  const std::scoped_lock lock(mutex);
  CUpti_Activity* record = nullptr;
  CUptiResult result = CUPTI_ERROR_MAX_LIMIT_REACHED;
  while (used > 0 && (result = next_record(buffer, used, &record)) == CUPTI_SUCCESS) {
    if (const auto activity = activity_of(record)) trace.activities.push_back(*activity);
  }
  trace.incomplete |= result != CUPTI_ERROR_MAX_LIMIT_REACHED;  // an unfinished record hides those after it
  if (lent.erase(buffer) > 0) std::free(buffer);                // any other is that of the client before us
}

/// If nothing has come, the records may be in a buffer that the client before us lent.
bool awaits_buffer() {
  const std::scoped_lock lock(inbox().mutex);
  return !inbox().lent.empty() || inbox().trace.activities.empty();
}

}  // namespace

void* load_cupti() {
  if (void* loaded = loaded_library("libcupti")) return loaded;
  void* library = ::dlopen(library_name().c_str(), RTLD_LAZY);
  return library != nullptr ? library : ::dlopen((WARPGAUGE_CUPTI_FOLDER "/" + library_name()).c_str(), RTLD_LAZY);
}

struct CuptiTrace::Api {
  void* library;
  WARPGAUGE_FUNCTION(version, library, cuptiGetVersion);
  WARPGAUGE_FUNCTION(enable, library, cuptiActivityEnable);
  WARPGAUGE_FUNCTION(disable, library, cuptiActivityDisable);
  WARPGAUGE_FUNCTION(flush, library, cuptiActivityFlushAll);
  WARPGAUGE_FUNCTION(next_record, library, cuptiActivityGetNextRecord);
  WARPGAUGE_FUNCTION(dropped, library, cuptiActivityGetNumDroppedRecords);
  WARPGAUGE_FUNCTION(set_callbacks, library, cuptiActivityRegisterCallbacks);
  WARPGAUGE_FUNCTION(timestamp, library, cuptiGetTimestamp);
  WARPGAUGE_FUNCTION(result_string, library, cuptiGetResultString);

  void require(CUptiResult result) const {
    if (result == CUPTI_SUCCESS) return;
    const char* meaning = "an unknown error";
    result_string(result, &meaning);
    throw Unavailable(text::format("CUPTI reported {}", meaning));
  }
};

CuptiTrace::CuptiTrace(void* library) : api_(std::make_shared<Api>(Api{library})) {
  constexpr std::uint32_t version_of_cuda_12 = 19;
  if (api_->version == nullptr) throw Unavailable(library_name() + " was not found; add its folder to LD_LIBRARY_PATH");
  std::uint32_t version = 0;
  api_->require(api_->version(&version));
  if (version < version_of_cuda_12) throw Unavailable("this process has loaded a CUPTI from before CUDA 12");
  const std::scoped_lock lock(inbox().mutex);
  inbox().next_record = api_->next_record;
}

/// Whoever used CUPTI last has replaced its callbacks.
void CuptiTrace::start() {
  api_->require(api_->set_callbacks(lend_buffer, take_buffer));
  for (; enabled_ < traced_kinds.size(); ++enabled_) api_->require(api_->enable(traced_kinds.at(enabled_)));
}

void CuptiTrace::stop() {
  if (enabled_ == 0) return;  // CUPTI may be another's
  for (; enabled_ > 0; --enabled_) api_->disable(traced_kinds.at(enabled_ - 1));
  api_->flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);  // so that the next client is handed no buffer of ours
}

/// A plain flush keeps back a buffer with an unfinished record. A forced one costs the next launch 0.3 ms.
Trace CuptiTrace::take() {
  api_->require(api_->flush(0));
  if (awaits_buffer()) api_->require(api_->flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  std::size_t dropped = 0;  // for want of a buffer, so no callback need tell of them
  api_->require(api_->dropped(nullptr, 0, &dropped));
  const std::scoped_lock lock(inbox().mutex);
  inbox().trace.incomplete |= dropped > 0;
  return std::exchange(inbox().trace, {});
}

std::uint64_t CuptiTrace::ticks() const {
  std::uint64_t ticks = 0;
  api_->require(api_->timestamp(&ticks));
  return ticks;
}

}  // namespace wg::gpu

// This program stands in for CUPTI.
#include "gpu/cuda/cupti_trace.hpp"

#include <cupti.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "gpu/platform.hpp"

namespace {

/// A record of a later CUPTI than any header's.
struct Record {
  CUpti_ActivityKernel9 kernel{};
  std::array<char, 64> later_fields{};
};

struct StandIn {
  std::uint32_t version = CUPTI_API_VERSION;
  CUptiResult refusal = CUPTI_SUCCESS;
  std::vector<Record> records;
  std::size_t dropped = 0;
  std::uint8_t* open_buffer = nullptr;
  std::set<CUpti_ActivityKind> enabled;
  int flushes = 0;
  int forced_flushes = 0;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
} cupti;

}  // namespace

// NOLINTBEGIN(readability-*)
CUptiResult cuptiGetVersion(std::uint32_t* version) { return *version = cupti.version, CUPTI_SUCCESS; }
CUptiResult cuptiGetResultString(CUptiResult, const char** text) { return *text = "A_REFUSAL", CUPTI_SUCCESS; }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) { return cupti.enabled.erase(kind), CUPTI_SUCCESS; }
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (cupti.refusal == CUPTI_SUCCESS) cupti.enabled.insert(kind);
  return cupti.refusal;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  cupti.request = request;
  cupti.complete = complete;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, std::uint32_t, std::size_t* dropped) {
  *dropped = std::exchange(cupti.dropped, 0);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t used, CUpti_Activity** record) {
  std::uint8_t* next = *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + sizeof(Record);
  if (next == buffer + used) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return (*record)->kind == CUPTI_ACTIVITY_KIND_INVALID ? CUPTI_ERROR_INVALID_KIND : CUPTI_SUCCESS;
}
CUptiResult cuptiActivityFlushAll(std::uint32_t flags) {
  ++cupti.flushes;
  const bool forced = flags == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED;
  cupti.forced_flushes += forced ? 1 : 0;
  if (cupti.records.empty()) return CUPTI_SUCCESS;
  std::size_t size = 0, most_records = 0;
  if (cupti.open_buffer == nullptr) cupti.request(&cupti.open_buffer, &size, &most_records);
  const auto is_unfinished = [](const Record& record) { return record.kernel.kind == CUPTI_ACTIVITY_KIND_INVALID; };
  if (!forced && std::ranges::any_of(cupti.records, is_unfinished)) return CUPTI_SUCCESS;

  const std::vector<Record> records = std::exchange(cupti.records, {});
  std::uint8_t* const buffer = std::exchange(cupti.open_buffer, nullptr);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer) % ACTIVITY_RECORD_ALIGNMENT, 0);
  std::memcpy(buffer, records.data(), records.size() * sizeof(Record));
  cupti.complete(nullptr, 0, buffer, size, records.size() * sizeof(Record));
  return CUPTI_SUCCESS;
}
// NOLINTEND(readability-*)

namespace wg::gpu {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Record kernel(const char* name, CUpti_ActivityKind kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
  return {{.kind = kind, .start = 10, .end = 30, .streamId = 7, .correlationId = 5, .name = name}};
}

void* stand_in(StandIn state = {}) {
  cupti = std::move(state);
  return ::dlopen(nullptr, RTLD_LAZY);
}

Trace trace_of(StandIn state) {
  CuptiTrace trace(stand_in(std::move(state)));
  trace.start();
  return trace.take();
}

TEST(Cupti, LongerRecordsAreReadAndOtherClientsKindsPassedOver) {
  const Trace trace = trace_of({.records = {kernel("a"), kernel("", CUPTI_ACTIVITY_KIND_RUNTIME), kernel("b")}});
  ASSERT_EQ(trace.activities.size(), 2);
  const Activity& last = trace.activities.back();
  EXPECT_EQ(std::tuple(last.name, last.call, last.stream, last.start_ns, last.end_ns), std::tuple("b", 5, 7, 10, 30));
  EXPECT_FALSE(trace.incomplete);
  EXPECT_THAT(cupti.enabled, testing::IsEmpty());
}

TEST(Cupti, AnUnfinishedRecordOrADroppedOneSpoilsItsOwnTraceAlone) {
  EXPECT_TRUE(trace_of({.records = {kernel("a"), kernel("", CUPTI_ACTIVITY_KIND_INVALID), kernel("b")}}).incomplete);
  EXPECT_TRUE(trace_of({.dropped = 1}).incomplete);
  EXPECT_FALSE(trace_of({.records = {kernel("a")}}).incomplete);
}

TEST(Cupti, AFlushIsForcedOnlyIfRecordsAreKeptBack) {
  CuptiTrace trace(stand_in({.records = {kernel("a")}}));
  trace.start();
  EXPECT_EQ(trace.take().activities.size(), 1);
  EXPECT_EQ(cupti.forced_flushes, 0);
  cupti.records = {kernel("b"), kernel("", CUPTI_ACTIVITY_KIND_INVALID)};
  EXPECT_EQ(trace.take().activities.size(), 1);
  EXPECT_EQ(cupti.forced_flushes, 1);
}

TEST(Cupti, ABufferThatAnotherClientLentIsReadButNotFreed) {
  Record theirs;
  const Trace trace = trace_of({.records = {kernel("a")}, .open_buffer = reinterpret_cast<std::uint8_t*>(&theirs)});
  EXPECT_EQ(trace.activities.size(), 1);
}

TEST(Cupti, ThatRefusesUsIsQuotedAndLeftAlone) {
  EXPECT_THAT([] { trace_of({.refusal = CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED}); },
              ThrowsMessage<Unavailable>(HasSubstr("CUPTI reported A_REFUSAL")));
  EXPECT_EQ(cupti.flushes, 0);
}

TEST(Cupti, ThatIsAbsentOrHasOlderRecordsIsUnavailable) {
  EXPECT_THAT([] { CuptiTrace(nullptr).start(); }, ThrowsMessage<Unavailable>(HasSubstr("was not found")));
  EXPECT_THAT([] { trace_of({.version = 18}); }, ThrowsMessage<Unavailable>(HasSubstr("from before CUDA 12")));
}

}  // namespace
}  // namespace wg::gpu

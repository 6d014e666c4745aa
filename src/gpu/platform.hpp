// Where launchers run: a GPU or the host. All that the worker does to either goes through this interface.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "gpu/scan.hpp"
#include "results/model.hpp"

namespace wg::gpu {

/// There is no GPU to measure on. The message says why.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a launcher has been seen to do. It is learnt while timing, and kept from round to round.
struct Habits {
  bool waits_for_gpu = false;  // so launches cannot be queued behind a hold
  bool uses_other_streams = false;
  bool runs_untraced_work = false;
};

struct Burst {
  std::function<void()> launch;
  std::function<void()> before_each;  // untimed; may be empty
  std::function<void()> before_last;  // untimed, ahead of before_each; may be empty
  int launches = 1;
  double expected_seconds = 0;  // of one launch; 0 if unknown
  bool lead_in = false;         // one more launch comes first, and is not counted
  double idle_seconds = 0;      // a pause before the lead-in, whose time is then kept
  double heat_seconds = 0;      // of launches back to back, straight before the timed ones
  results::Cache cache = results::Cache::cold;
};

struct Timing {
  results::Round round;
  std::vector<results::Kernel> kernels;
  bool clock_sagged = false;  // below what NVML shows
};

/// Errors are exceptions whose message is a case's cause of failure. Work is ordered on one stream.
class Platform {
 public:
  virtual ~Platform() = default;

  virtual results::Timer timer() const = 0;
  virtual cudaStream_t stream() const = 0;

  /// Null if there is no room. Aligned to 256 bytes.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) = 0;
  /// Waits until released memory no longer keeps the GPU busy. time() does so itself.
  virtual void settle() {}
  /// How much memory of earlier rounds to keep, so that later ones are placed elsewhere.
  virtual std::size_t memory_to_hold() = 0;

  /// Either side may be host memory, and then the copy is complete on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void set(void* memory, std::uint8_t byte, std::size_t bytes) = 0;
  virtual Tally run(const Scan& scan) = 0;

  /// Waits for all work, and throws if any of it failed.
  virtual void finish() = 0;
  /// After an exception: can this process go on? A GPU fault spoils the context for good.
  virtual bool recover() = 0;

  virtual Timing time(const Burst& burst, Habits& habits) = 0;
  /// Between the two, CUPTI is free for others, and the calling thread's current GPU is what it was before.
  virtual void pause() {}
  virtual void resume() {}
  /// Runs `launch` within a profiler's range.
  virtual void profile(const std::function<void()>& launch) = 0;
};

std::unique_ptr<Platform> open_host();

struct Gpu {
  std::unique_ptr<Platform> platform;
  results::Device device;
  results::Labels toolchain;
  std::vector<std::string> notes;
  bool exclusive = false;  // its compute mode admits one process at a time
};

/// The calling thread's GPU, or 0.
int current_device();

/// With no `timer`, CUPTI is used if it can be, and events otherwise. Throws Unavailable.
Gpu open_gpu(int device, std::optional<results::Timer> timer);

}  // namespace wg::gpu

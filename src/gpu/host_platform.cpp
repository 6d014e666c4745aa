#include <algorithm>
#include <cstdlib>

#include "gpu/platform.hpp"
#include "support/clock.hpp"

namespace wg::gpu {
namespace {

/// Reading the clock takes some 20 ns, so quicker calls are repeated until a sample lasts this long.
constexpr double shortest_sample = 10e-6;

class HostPlatform final : public Platform {
 public:
  results::Timer timer() const override { return results::Timer::host; }
  cudaStream_t stream() const override { return nullptr; }

  void* allocate(std::size_t bytes) override { return std::aligned_alloc(256, (bytes / 256 + 1) * 256); }
  void release(void* memory, std::size_t /*bytes*/) override { std::free(memory); }
  std::size_t memory_to_hold() override { return std::size_t{256} << 20; }

  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void set(void* memory, std::uint8_t byte, std::size_t bytes) override { std::memset(memory, byte, bytes); }
  Tally run(const Scan& scan) override {
    Tally tally;
    for (std::uint64_t index = 0; index < scan.count; ++index) visit(scan, index, tally);
    return tally;
  }

  void finish() override {}
  bool recover() override { return true; }
  void profile(const std::function<void()>& launch) override { launch(); }

  Timing time(const Burst& burst, Habits& /*habits*/) override {
    const bool repeatable = !burst.before_each && burst.expected_seconds > 0;
    const int calls = repeatable ? static_cast<int>(std::clamp(shortest_sample / burst.expected_seconds, 1.0, 1e5)) : 1;
    const auto sample_ns = [&](int repeats) {
      if (burst.before_each) burst.before_each();
      const auto start = std::chrono::steady_clock::now();
      for (int call = 0; call < repeats; ++call) burst.launch();
      const std::chrono::duration<float, std::nano> elapsed = std::chrono::steady_clock::now() - start;
      return elapsed.count() / static_cast<float>(repeats);
    };

    for (const double end = now() + burst.heat_seconds; now() < end;) sample_ns(calls);
    if (burst.lead_in) sample_ns(calls);
    std::vector<float> samples;
    for (int launch = 1; launch <= burst.launches; ++launch) {
      if (launch == burst.launches && burst.before_last) burst.before_last();
      samples.push_back(sample_ns(calls));
    }
    return {.round = {.busy = results::Series::of(std::move(samples))}};
  }
};

}  // namespace

std::unique_ptr<Platform> open_host() { return std::make_unique<HostPlatform>(); }

}  // namespace wg::gpu

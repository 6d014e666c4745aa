// Sound and faulty host benchmarks, for the tests of `run`.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#include <warpgauge/warpgauge.hpp>

namespace {

void twice(std::span<const float> in, std::span<float> out) {
  std::ranges::transform(in, out.begin(), [](float x) { return 2 * x; });
}

void misbehave(std::string_view fault, std::span<float> in, std::span<float> out, std::vector<float>& cache) {
  if (fault == "exception") throw std::runtime_error("the plan is missing");
  if (fault == "crash") std::raise(SIGSEGV);
  if (fault == "exit") std::_Exit(0);
  if (fault == "hang") ::pause();
  if (fault == "unwritten") return twice(in.first(in.size() - 3), out);
  if (fault == "writes_once" && !cache.empty()) return;
  twice(in, out);
  if (cache.empty()) cache.assign(out.begin(), out.end());
  if (fault == "stale") std::ranges::copy(cache, out.begin());
  if (fault == "wrong") out[7] += 1;
  if (fault == "writes_input") in[0] += 1;
}

const auto faulty =
    wg::benchmark("faulty")
        .on_host()
        .axis("truth", {"expect", "reference"})
        .axis("fault",
              {"exception", "crash", "exit", "hang", "wrong", "unwritten", "writes_once", "stale", "writes_input"})
        .setup([](wg::Case& c) {
          const auto in = c.input<float>(100);
          const auto out = c.output<float>(100);
          const auto fault = c.axis<std::string>("fault");
          c.variant("bad", [=, cache = std::vector<float>()]() mutable { misbehave(fault, in, out, cache); });
          c.variant("good", [=] { twice(in, out); });
          if (c.axis<std::string_view>("truth") == "expect") {
            c.expect(out, [=](std::span<float> right) { twice(in.host(), right); });
          } else {
            c.reference("rival", [=] { twice(in, out); });
          }
        });

const auto bad_setup =
    wg::benchmark("bad_setup")
        .on_host()
        .axis("fault", {"exception", "crash", "no_variant", "same_name", "no_axis", "too_large", "skip"})
        .setup([](wg::Case& c) {
          const auto fault = c.axis<std::string_view>("fault");
          if (fault == "exception") throw std::runtime_error("no handle");
          if (fault == "crash") std::abort();
          if (fault == "no_axis") c.axis<int>("m");
          if (fault == "too_large") c.scratch(std::int64_t{1} << 60);
          if (fault == "skip") c.skip("needs Hopper");
          if (fault == "same_name") c.variant("a", [] {});
          if (fault != "no_variant") c.variant("a", [] {});
        });

/// With no expected values, a byte that equals the poison is not taken for an unwritten one.
const auto unchecked = wg::benchmark("unchecked").on_host().setup([](wg::Case& c) {
  const auto out = c.output<std::uint8_t>(256);
  c.variant("all_bytes", [=] { std::iota(out.begin(), out.end(), 0); });
  c.variant("all_but_one", [=] { std::iota(out.begin() + 1, out.end(), 1); });
  c.unavailable("vendor", "not installed");
});

/// A lone sum sometimes cancels to nearly nothing, which must not make its rounding errors look large.
const auto cancelling = wg::benchmark("cancelling").on_host().setup([](wg::Case& c) {
  const auto in = c.input<float>(4096);
  const auto sum = c.output<float>(1);
  c.variant("backwards", [=] { *sum = std::accumulate(in.host().rbegin(), in.host().rend(), 0.0F); });
  c.reference("forwards", [=] { *sum = std::accumulate(in.begin(), in.end(), 0.0F); });
});

/// Right only if the inout is restored and the reset is run before every launch, and preparations follow seeding.
const auto stateful = wg::benchmark("stateful").on_host().setup([](wg::Case& c) {
  const auto values = c.inout<int>(8, wg::uniform(0, 100));
  const auto step =
      c.input<int>(1, [](std::span<int> to, std::uint64_t seed) { to[0] = static_cast<int>(seed % 1000); });
  const auto packed = c.scratch<int>(1);
  const auto calls = c.scratch<int>(1);
  static int searches = 0;
  int plan = -2;
  for (int i = 0; i < 2; ++i) plan += c.once([] { return ++searches; });  // 1 and 2, in every round
  c.prepare([=] { *packed = *step; });
  c.reset([=] { *calls = 0; });
  c.expect(values, [=](std::span<int> right) { right[0] += step.host()[0] + 1; });
  c.margin(0.25);
  c.library("toy", "1.2");
  c.variant("add", [=] { values[0] += *packed + ++*calls * plan; });
  std::puts("a benchmark may print");
});

struct Pixel {
  char red, green, blue;
};

/// Declares its axes' values as its work, for the tests to read back.
const auto axes = wg::benchmark("axes")
                      .on_host()
                      .types<std::int8_t, double>("in")
                      .types<float, Pixel>("out")
                      .axis("n", wg::pow2(4, 6, 2))
                      .axis("ratio", {0.5})
                      .setup([]<class In, class Out>(wg::Case& c) {
                        c.bytes(100 * sizeof(In) + sizeof(Out));
                        c.items(c.axis<std::int16_t>("n"));
                        c.flops(c.axis<double>("ratio"));
                        c.variant("nothing", [] {});
                      });

const auto slow = wg::benchmark("slow").on_host().axis("step", wg::pow2(0, 40)).setup([](wg::Case& c) {
  c.variant("sleep", [] { ::usleep(10'000); });
});

}  // namespace

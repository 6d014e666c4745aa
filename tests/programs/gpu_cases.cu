// Sound and faulty GPU benchmarks, for the tests of `run`.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <warpgauge/warpgauge.hpp>

#include "../../benchmarks/tool/spin.cuh"

namespace {

constexpr int count = 256;

template <class T>
__global__ void scale(const T* in, T* out, int n, float factor) {
  if (threadIdx.x < n) out[threadIdx.x] = T(factor * float(in[threadIdx.x]));
}

__global__ void loaded_late() {}

__global__ void launch_from_gpu(cudaGraphExec_t graph) { cudaGraphLaunch(graph, cudaStreamGraphFireAndForget); }

/// A graph of what `work` puts on `stream`.
cudaGraphExec_t capture(cudaStream_t stream, const auto& work, unsigned flags = 0) {
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t made = nullptr;
  wg::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  work();
  wg::check(cudaStreamEndCapture(stream, &captured));
  wg::check(cudaGraphInstantiate(&made, captured, flags));
  wg::check(cudaGraphUpload(made, stream));
  return made;
}

void misbehave(std::string_view fault, float* in, float* out, float* cache, bool first, cudaStream_t stream) {
  const auto run = [&](const float* from, float* to, int n = count, float factor = 2, int threads = count) {
    scale<<<1, threads, 0, stream>>>(from, to, n, factor);
  };
  if (fault == "failed_launch") run(in, out, count, 2, 4096);
  if (fault == "exception") throw std::runtime_error("the plan is missing");
  if (fault == "crash") std::raise(SIGSEGV);
  if (fault == "bad_address") run(in, nullptr);
  if (fault == "hang") spin<<<1, 1, 0, stream>>>(60'000'000'000);
  if (fault == "wrong") run(in, out, count, 2.01F);
  if (fault == "unwritten") run(in, out, count - 3);
  if (fault == "stale" && first) run(in, cache);
  if (fault == "stale") run(cache, out, count, 1);
  if (fault == "writes_input") run(in, out), run(in, in, 1, 0.5F);
}

const auto faulty =
    wg::benchmark("faulty")
        .axis("fault", {"failed_launch", "exception", "crash", "bad_address", "hang", "nothing", "wrong", "unwritten",
                        "stale", "writes_input"})
        .setup([](wg::Case& c) {
          const auto in = c.input<float>(count);
          const auto out = c.output<float>(count);
          const auto cache = c.scratch<float>(count);
          c.variant("bad", [=, fault = c.axis<std::string>("fault"), first = true](cudaStream_t stream) mutable {
            misbehave(fault, in, out, cache, std::exchange(first, false), stream);
          });
          c.reference("good", [=](cudaStream_t stream) { scale<float><<<1, count, 0, stream>>>(in, out, count, 2); });
        });

/// Each launcher keeps the GPU busy for 200 µs in its own way.
const auto launchers = wg::benchmark("launchers").setup([](wg::Case& c) {
  constexpr std::uint64_t ns = 200'000;
  cudaStream_t other = c.once([] {
    cudaStream_t made = nullptr;
    wg::check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    return made;
  });
  const auto two_halves = [&] {
    for (int i = 0; i < 2; ++i) spin<<<1, 1, 0, other>>>(ns / 2);
  };
  cudaGraphExec_t graph = c.once([&] { return capture(other, two_halves); });
  cudaGraphExec_t nested = c.once([&] {
    cudaGraphExec_t inner = capture(other, two_halves, cudaGraphInstantiateFlagDeviceLaunch);
    return capture(other, [&] { launch_from_gpu<<<1, 1, 0, other>>>(inner); }, cudaGraphInstantiateFlagDeviceLaunch);
  });
  c.reset([](cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(ns / 4); });
  c.variant("plain", [](cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(ns); });
  c.variant("other_stream", [=] { spin<<<1, 1, 0, other>>>(ns); });
  c.variant("default_stream", [] { spin<<<1, 1>>>(ns); });
  c.variant("graph", [=](cudaStream_t stream) { return cudaGraphLaunch(graph, stream); });
  c.variant("launched_by_gpu", [=](cudaStream_t stream) { return cudaGraphLaunch(nested, stream); });
  c.variant("two_streams", [=](cudaStream_t stream) {
    spin<<<1, 1, 0, other>>>(ns);
    spin<<<1, 1, 0, stream>>>(ns / 2);
  });
  c.variant("synchronizes", [](cudaStream_t stream) {
    spin<<<1, 1, 0, stream>>>(ns / 2);
    cudaDeviceSynchronize();
    spin<<<1, 1, 0, stream>>>(ns / 2);
  });
  c.variant("loads_late", [calls = 0](cudaStream_t stream) mutable {
    if (++calls == 10) loaded_late<<<1, 1, 0, stream>>>();
    spin<<<1, 1, 0, stream>>>(ns);
  });
});

const auto slow_host = wg::benchmark("slow_host").setup([](wg::Case& c) {
  c.variant("dawdles", [](cudaStream_t stream) {
    spin<<<1, 1, 0, stream>>>(5'000);
    std::this_thread::sleep_for(std::chrono::microseconds(300));
    spin<<<1, 1, 0, stream>>>(5'000);
  });
});

/// Inputs and expected values that are made on the host, for buffers on the GPU.
const auto from_host =
    wg::benchmark("from_host").types<__half, __nv_bfloat16, double, int>("type").setup([]<class T>(wg::Case& c) {
      const auto in = c.input<T>(count, wg::uniform(-50, 50));
      const auto both =
          c.inout<T>(count, [](std::span<T> to, std::uint64_t seed) { std::ranges::fill(to, T(float(seed % 9))); });
      const auto out = c.output<T>(count);
      c.expect(out, [=](std::span<T> right) {
        std::ranges::transform(in.host(), right.begin(), [](T x) { return T(3 * float(x)); });
      });
      c.expect(both, [](std::span<T> right) { std::ranges::fill(right, T(2 * float(right[0]))); });
      c.variant("scale", [=](cudaStream_t stream) {
        scale<T><<<1, count, 0, stream>>>(in, out, count, 3);
        scale<T><<<1, count, 0, stream>>>(both, both, count, 2);
      });
    });

const auto long_kernel = wg::benchmark("long").axis("ms", {40}).setup([](wg::Case& c) {
  c.variant("spin",
            [ns = 1'000'000 * c.axis<std::uint64_t>("ms")](cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(ns); });
});

}  // namespace

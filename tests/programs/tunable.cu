// For the tests of `tune`, and of what results say of kernels.
#include <warpgauge/warpgauge.hpp>

#include "../../benchmarks/tool/spin.cuh"

namespace {

constexpr int threads = 32, items = 48;

/// Its registers cannot hold the items, so it spills.
__global__ void __maxnreg__(32) reverse(const float* in, float* out) {
  float held[items];
  for (int i = 0; i < items; ++i) held[i] = in[i * threads + threadIdx.x];
  __syncthreads();
  for (int i = 0; i < items; ++i) out[i * threads + threadIdx.x] = held[items - 1 - i];
}

const auto tunable = wg::benchmark("tunable").axis("us", {40, 20, 10}).axis("unused", {0, 1}).setup([](wg::Case& c) {
  const auto in = c.input<float>(std::int64_t{threads} * items);
  const auto out = c.output<float>(std::int64_t{threads} * items);
  const auto cleared = c.output<int>(1);
  c.variant("ours", [=, ns = 1000 * c.axis<std::uint64_t>("us")](cudaStream_t stream) {
    cudaMemsetAsync(cleared, 0, sizeof(int), stream);
    reverse<<<1, threads, 0, stream>>>(in, out);
    const cudaLaunchConfig_t config{.gridDim = 1, .blockDim = 1, .stream = stream};
    return cudaLaunchKernelEx(&config, spin, ns);
  });
});

}  // namespace

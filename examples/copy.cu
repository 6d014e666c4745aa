#include <warpgauge/warpgauge.hpp>

static __global__ void copy_kernel(const float4* in, float4* out, std::int64_t n) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

const auto copy = wg::benchmark("copy").axis("n", wg::pow2(16, 24, 4)).setup([](wg::Case& c) {
  const auto n = c.axis<std::int64_t>("n");
  const auto in = c.input<float4>(n);    // seeded random values
  const auto out = c.output<float4>(n);  // poisoned, then checked against the reference's
  c.bytes(2 * n * sizeof(float4));
  c.variant("vectorized", [=](cudaStream_t s) { copy_kernel<<<(n + 255) / 256, 256, 0, s>>>(in, out, n); });
  c.reference("cudaMemcpy",
              [=](cudaStream_t s) { cudaMemcpyAsync(out, in, n * sizeof(float4), cudaMemcpyDefault, s); });
});

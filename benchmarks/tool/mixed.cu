// The mixed suite: 16 cases from 2 µs to 200 µs, bound by latency, memory and tensor cores. It measures Warpgauge.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <warpgauge/warpgauge.hpp>

namespace {

__global__ void copy_vectors(const float4* in, float4* out, std::int64_t count) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

/// CUB's calls first say how much workspace they need, and then take it.
template <class Call>
void add_cub_variant(wg::Case& c, Call call) {
  std::size_t bytes = 0;
  wg::check(call(nullptr, bytes, c.stream()));
  const auto workspace = c.scratch(static_cast<std::int64_t>(bytes));
  c.variant("cub", [=](cudaStream_t stream) mutable { return call(workspace.data(), bytes, stream); });
}

cublasHandle_t cublas_on(cudaStream_t stream) {
  static cublasHandle_t handle = [&] {
    cublasHandle_t made = nullptr;
    wg::check(cublasCreate(&made));
    wg::check(cublasSetStream(made, stream));
    return made;
  }();
  return handle;
}

constexpr auto sizes = wg::pow2(17, 26, 3);

const auto copy = wg::benchmark("copy").axis("n", sizes).setup([](wg::Case& c) {
  const auto n = c.axis<std::int64_t>("n");
  if (n % 4 != 0) c.skip("n must be a multiple of 4");
  const auto in = c.input<float>(n);
  const auto out = c.output<float>(n);
  c.bytes(8 * n);
  c.expect(out, [=](cudaStream_t stream, float* right) {
    return cudaMemcpyAsync(right, in, 4 * n, cudaMemcpyDefault, stream);
  });
  c.variant("vectorized", [=](cudaStream_t stream) {
    copy_vectors<<<(n / 4 + 255) / 256, 256, 0, stream>>>(reinterpret_cast<const float4*>(in.data()),
                                                          reinterpret_cast<float4*>(out.data()), n / 4);
  });
});

const auto sum = wg::benchmark("sum").axis("n", sizes).setup([](wg::Case& c) {
  const auto n = c.axis<int>("n");
  const auto in = c.input<float>(n);
  const auto out = c.output<float>(1);
  c.bytes(4.0 * n);
  add_cub_variant(c, [=](void* workspace, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceReduce::Sum(workspace, bytes, in.data(), out.data(), n, stream);
  });
});

const auto histogram = wg::benchmark("histogram").axis("n", sizes).setup([](wg::Case& c) {
  constexpr int bins = 128;
  const auto n = c.axis<int>("n");
  const auto in = c.input<float>(n, wg::uniform(0, 1));
  const auto counts = c.output<int>(bins);
  c.bytes(4.0 * n);
  add_cub_variant(c, [=](void* workspace, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceHistogram::HistogramEven(workspace, bytes, in.data(), counts.data(), bins + 1, 0.0F, 1.0F, n,
                                               stream);
  });
});

const auto gemm = wg::benchmark("gemm").axis("n", wg::pow2(9, 12)).setup([](wg::Case& c) {
  const auto n = c.axis<int>("n");
  const auto a = c.input<__half>(std::int64_t{n} * n, wg::normal(0, 1));
  const auto b = c.input<__half>(std::int64_t{n} * n, wg::normal(0, 1));
  const auto product = c.output<__half>(std::int64_t{n} * n);
  c.flops(2.0 * n * n * n, wg::Precision::tensor_fp16);
  c.bytes(6.0 * n * n);
  c.variant("cublas", [=](cudaStream_t stream) {
    const float one = 1, zero = 0;
    return cublasGemmEx(cublas_on(stream), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, CUDA_R_16F, n, b, CUDA_R_16F, n,
                        &zero, product, CUDA_R_16F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  });
});

}  // namespace

// A tuning that the compiler drops without a word, since its member's name is misspelt. docs/sass.md catches it.
// Build it plain, with -DTUNE=item for the misspelt tuning, and with -DTUNE=items for the right one.

struct Hopper {
#ifdef TUNE
  static constexpr int TUNE = 48;
#endif
};

namespace {

/// A tuning states only what differs from the default.
template <class Tuning>
__device__ constexpr int items_of() {
  if constexpr (requires { Tuning::items; }) return Tuning::items;
  return 4;
}

template <class Tuning>
__global__ void __launch_bounds__(1024, 2) reverse(float* values) {
  constexpr int items = items_of<Tuning>();
  float held[items];
  for (int i = 0; i < items; ++i) held[i] = values[i * 1024 + threadIdx.x];
  __syncthreads();
  for (int i = 0; i < items; ++i) values[i * 1024 + threadIdx.x] = held[items - 1 - i];
}

__device__ float total;

__global__ void add_up(const float* values) {
  __shared__ float staged[256];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  atomicAdd(&total, staged[255 - threadIdx.x]);
}

}  // namespace

void launch(float* values) {
  reverse<Hopper><<<1, 1024>>>(values);
  add_up<<<1, 256>>>(values);
}

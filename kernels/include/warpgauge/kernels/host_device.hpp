#pragma once

// Marks a pure function that kernels run and CPU tests check.
#ifdef __CUDACC__
#define WG_HOST_DEVICE __host__ __device__
#else
#define WG_HOST_DEVICE
#endif

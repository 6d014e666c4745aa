// Takes the place of gpu/cuda/ in a build without the CUDA toolkit.
#include "gpu/monitor.hpp"
#include "gpu/platform.hpp"

namespace wg::gpu {

constexpr const char* reason = "this Warpgauge was built without a CUDA toolkit";

int current_device() { return 0; }
Gpu open_gpu(int /*device*/, std::optional<results::Timer> /*timer*/) { throw Unavailable(reason); }
std::unique_ptr<Monitor> open_monitor(int /*device*/) { throw Unavailable(reason); }
results::Device describe_device(int /*device*/) { throw Unavailable(reason); }

}  // namespace wg::gpu

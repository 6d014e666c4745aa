#include "worker/engine.hpp"

#include <utility>

#include "gpu/libraries.hpp"

namespace wg::worker {

void Engine::open_gpu(const protocol::GpuChoice& choice) {
  if (gpu_ || !why_no_gpu_.empty()) return;
  try {
    gpu_ = gpu::open_gpu(choice.device, from_name<results::Timer>(name(choice.timer)));
  } catch (const gpu::Unavailable& error) {
    why_no_gpu_ = std::string("no usable GPU: ") + error.what();
  }
}

void Engine::pause() {
  points_.clear();
  arenas_.clear();
  why_no_gpu_.clear();  // the cause, such as full memory, may be gone by the next call
  if (gpu_ && !std::exchange(paused_, true)) gpu_->platform->pause();
}

protocol::Reply Engine::measure(const protocol::Request& request, const SetUp& set_up, const Announce& announce) {
  const protocol::Point& point = request.point;
  if (!point.on_host && !gpu_) return {.cases = {unmeasured(point, {}, results::Status::invalid, why_no_gpu_)}};
  gpu::Platform& platform = point.on_host ? *host_ : *gpu_->platform;
  if (!point.on_host && std::exchange(paused_, false)) platform.resume();
  const std::string id = results::id(point.benchmark, "", point.axes);
  if (request.group ? request.group != group_ : !points_.contains(id)) {
    points_.clear();
    arenas_.clear();
  }
  group_ = request.group;
  Arena& arena = arenas_.try_emplace(&platform, platform).first->second;
  protocol::Reply reply = measure_round(request, set_up, arena, points_[id], announce);
  if (point.on_host) return reply;

  results::Labels& toolchain = reply.environment.toolchain;
  const results::Labels libraries = gpu::loaded_libraries();
  toolchain.insert(toolchain.begin(), libraries.begin(), libraries.end());
  toolchain.insert(toolchain.begin(), gpu_->toolchain.begin(), gpu_->toolchain.end());
  reply.environment.device = gpu_->device;
  reply.environment.notes = gpu_->notes;
  return reply;
}

}  // namespace wg::worker

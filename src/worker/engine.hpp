#pragma once

#include "worker/round.hpp"

namespace wg::worker {

/// Measures rounds of this program's benchmarks, in this process.
class Engine {
 public:
  /// Opens the GPU unless that was tried before. Without one, GPU cases come back `invalid`, with the reason.
  void open_gpu(const protocol::GpuChoice& choice);

  /// Throws Fatal.
  protocol::Reply measure(const protocol::Request& request, const SetUp& set_up, const Announce& announce);

  /// Forgets all points, and lets go of their memory and of CUPTI, for a process that has other things to do.
  /// The next round on the GPU takes it up again.
  void pause();

 private:
  std::unique_ptr<gpu::Platform> host_ = gpu::open_host();
  std::optional<gpu::Gpu> gpu_;
  std::string why_no_gpu_;
  bool paused_ = false;
  std::optional<int> group_;
  std::map<gpu::Platform*, Arena> arenas_;
  std::map<std::string, PointState> points_;  // by id
};

}  // namespace wg::worker

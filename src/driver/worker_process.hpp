#pragma once

#include <memory>
#include <span>

#include "driver/process.hpp"
#include "protocol/channel.hpp"
#include "protocol/messages.hpp"

namespace wg::driver {

/// A benchmark program in a process of its own, which is replaced whenever it crashes or hangs.
class WorkerProcess {
 public:
  /// Starts the program and does not wait for it. One that is silent for `time_limit` seconds has hung.
  WorkerProcess(Program program, protocol::GpuChoice gpu, double time_limit);
  ~WorkerProcess();

  /// Throws InputError if the program is no Warpgauge benchmark program.
  const std::vector<protocol::Benchmark>& catalog();

  /// Has all the workers open the GPU at once, and waits: opening it would disturb another's measuring.
  static void open_gpus(std::span<WorkerProcess* const> workers);

  /// One round of each variant. A variant that crashes or hangs comes back failed, and the rest are still measured.
  /// Rounds carry a number that is unique to the process.
  protocol::Reply measure(protocol::Request request);

  /// Lets the process end while other work goes on.
  void dismiss();

 private:
  struct Loss {
    protocol::Stage stage;
    std::string cause;
  };

  void start();
  std::optional<protocol::Report> next_report();
  /// The reply to the last order, or nothing and the `loss` of the process.
  std::optional<protocol::Reply> await_reply(Loss& loss);
  std::string bury();

  Program program_;
  protocol::GpuChoice gpu_;
  double time_limit_;
  double deadline_ = 0;
  int number_ = 0;
  std::optional<Process> process_;
  std::optional<protocol::Channel> channel_;
  std::optional<std::vector<protocol::Benchmark>> catalog_;  // absent until the present process has sent it
};

}  // namespace wg::driver

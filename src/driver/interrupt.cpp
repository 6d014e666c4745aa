#include "driver/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace wg::driver {
namespace {

std::atomic<bool> interrupted{false};

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that is ignored, as under nohup, stays so.
    if (std::signal(signal, [](int /*signal*/) { interrupted = true; }) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void throw_if_interrupted() {
  if (interrupted.exchange(false)) throw Interrupted();
}

}  // namespace wg::driver

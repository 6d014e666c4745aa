#include "worker/serve.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "gpu/loaded_code.hpp"
#include "protocol/channel.hpp"
#include "support/text.hpp"
#include "worker/engine.hpp"
#include "worker/registry.hpp"

namespace wg::worker {
namespace {

using protocol::Report;

void serve(protocol::Channel& channel, Engine& engine) {
  channel.send(encode(Report{.catalog = catalog()}));
  const Announce announce = [&](const protocol::Stage& stage) { channel.send(encode(Report{.stage = stage})); };
  do {
    while (auto line = channel.take_line()) {
      const protocol::Order order = protocol::decode_order(std::move(*line));
      if (!order.request || !order.request->point.on_host) engine.open_gpu(order.gpu);
      protocol::Reply reply;
      if (const auto& request = order.request) {
        reply = engine.measure(*request, definition_of(request->point.benchmark).setup, announce);
      }
      std::cout.flush();
      std::fflush(nullptr);
      channel.send(encode(Report{.reply = std::move(reply)}));
    }
  } while (channel.receive());
}

}  // namespace

bool serve_if_asked() {
  const char* variable = std::getenv(protocol::socket_variable);
  if (variable == nullptr) return false;
  const auto socket = static_cast<int>(text::to_integer(variable).value_or(-1));
  ::unsetenv(protocol::socket_variable);  // a program that a benchmark starts is no worker
  ::fcntl(socket, F_SETFD, FD_CLOEXEC);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // a hung kernel must not outlive a killed driver
  ::prctl(PR_SET_TIMERSLACK, 1000);    // rests are fractions of a millisecond
  gpu::identify_kernels();

  protocol::Channel channel{Descriptor(socket)};
  static Engine& engine =
      *new Engine;  // never destroyed: the system frees a GPU's memory quicker, and after a fault too
  try {
    serve(channel, engine);
  } catch (const std::exception& error) {
    channel.send(encode(Report{.fatal = error.what()}));
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }
  return true;
}

}  // namespace wg::worker

#include "protocol/channel.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace wg::protocol {

bool Channel::send(std::string_view line) {
  while (!line.empty()) {
    const ssize_t sent = ::send(socket_.number(), line.data(), line.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) line.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

std::optional<std::string> Channel::take_line() {
  const auto end = received_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

bool Channel::receive() { return read_some(socket_, received_); }

}  // namespace wg::protocol

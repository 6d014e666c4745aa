#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace wg::protocol {

/// Lines of text over a socket.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// False if the other side is gone.
  bool send(std::string_view line);

  /// The next line among the bytes received so far.
  std::optional<std::string> take_line();
  /// Waits for more bytes. False at the end of the stream.
  bool receive();

  const Descriptor& socket() const { return socket_; }

 private:
  Descriptor socket_;
  std::string received_;
};

}  // namespace wg::protocol

// Ctrl-C as an exception, thrown from wherever the driver waits for another process.
#pragma once

#include <stdexcept>

namespace wg::driver {

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on SIGINT, SIGTERM and SIGHUP are noted, not fatal. Starting a Process calls it.
void catch_interrupts();

/// Throws Interrupted, once for each signal noted.
void throw_if_interrupted();

}  // namespace wg::driver

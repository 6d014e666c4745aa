#pragma once

#include <stdexcept>

namespace wg {

/// The exit codes of the command-line contract.
enum class ExitCode { passed = 0, failed = 1, inconclusive = 2, bad_input = 3 };

/// Bad usage or input. The message is written for the user: what is wrong, where, and what to try.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace wg

// Finds a kernel's figures in what a benchmark program prints.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace wg::verdict {

/// Each is a literal text, and may be empty.
struct LineChoice {
  std::string section;      // in the header above the line
  std::string match;        // in the line
  std::string value_label;  // just after the throughput, in place of GFLOPS or TOPS
};

struct PrintedResult {
  double ms = 0;
  double throughput = 0;
};

/// The program reports a failed check, or does not print the line.
class NoResult : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws NoResult, or an InputError that lists the lines if several fit equally.
PrintedResult find_result(std::string_view output, const LineChoice& choice);

}  // namespace wg::verdict

// Makes the program of each choice of macros.
#pragma once

#include <map>

#include "driver/process.hpp"
#include "support/temporary_folder.hpp"
#include "tune/space.hpp"

namespace wg::tune {

/// Either a finished program, or a shell command that holds {output}, and {defines} or a {NAME} for each macro.
struct Source {
  std::string program;
  std::string command;
  int jobs = 1;
};

struct Build {
  driver::Program program;
  std::uint64_t contents = 0;  // a hash of what was built, less symbol tables and debugging data
  std::string fault;           // why there is no program
};

class Builder {
 public:
  /// Throws InputError if the command would not pass each macro on.
  Builder(Source source, const std::vector<Parameter>& macros);

  /// Builds those that are not built yet, in parallel.
  void build(const std::vector<results::Labels>& choices);
  const Build& built(const results::Labels& macros) const { return builds_.at(macros); }

  const std::string& command() const { return source_.command; }
  double seconds() const { return seconds_; }

 private:
  Source source_;
  TemporaryFolder folder_;
  std::map<results::Labels, Build> builds_;
  double seconds_ = 0;
};

}  // namespace wg::tune

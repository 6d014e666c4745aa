#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace wg::cli;
  return Command::main(argc, argv, "Measures GPU kernels and judges the results.", [](Command program) {
    define_show(program.subcommand("show", "Print a results file, ours or another tool's"));
  });
}

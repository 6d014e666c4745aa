#include "cli/commands.hpp"
#include "cli/import_options.hpp"
#include "cli/output.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  std::string file;
  import::Options import;
  RunOutput output;
};

ExitCode show(const Arguments& arguments) {
  print_run(import::load(arguments.file, arguments.import), arguments.output);
  return ExitCode::passed;
}

}  // namespace

void define_show(Command command) {
  Arguments& arguments = command.action(show);
  command.option("FILE", arguments.file, "A results file", Presence::required);
  add_options(command, arguments.import);
  add_options(command, arguments.output);
}

}  // namespace wg::cli

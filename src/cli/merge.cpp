#include "fleet/merge.hpp"

#include "cli/commands.hpp"
#include "cli/import_options.hpp"
#include "cli/output.hpp"
#include "driver/result_files.hpp"
#include "results/file.hpp"
#include "support/files.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  std::vector<std::string> parts;
  std::optional<std::string> file;
  import::Options import;
};

ExitCode merge(const Arguments& arguments) {
  std::vector<fleet::NamedRun> parts;
  for (const std::string& path : arguments.parts) {
    for (const std::string& file : driver::files_at(path))
      parts.push_back({file, import::load(file, arguments.import)});
  }
  const std::string whole = to_json(fleet::merge(std::move(parts)));
  arguments.file ? replace_file(*arguments.file, whole) : print(whole);
  return ExitCode::passed;
}

}  // namespace

void define_merge(Command command) {
  Arguments& arguments = command.action(merge);
  command.option("PART", arguments.parts, "Results files, or folders of them", Presence::required);
  command.option("-o,--output FILE", arguments.file, "Write the whole here, and not to standard output");
  add_options(command, arguments.import);
}

}  // namespace wg::cli

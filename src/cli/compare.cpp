#include <future>

#include "cli/commands.hpp"
#include "cli/import_options.hpp"
#include "cli/verdict_options.hpp"
#include "driver/result_files.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  std::string old_path;
  std::optional<std::string> new_path;
  import::Options import;
  verdict::Rules rules;
  VerdictOutput output;
};

verdict::Side load_side(const std::string& path, const import::Options& options) {
  return verdict::side_of(driver::load_all(path, options));
}

std::pair<verdict::Side, verdict::Side> load_sides(const Arguments& arguments) {
  if (!arguments.new_path) {
    const auto [old, now] = import::load_pair(arguments.old_path, arguments.import);
    return {verdict::side_of({&old, 1}), verdict::side_of({&now, 1})};
  }
  auto now = std::async(std::launch::async, load_side, *arguments.new_path, arguments.import);
  verdict::Side old = load_side(arguments.old_path, arguments.import);
  return {std::move(old), now.get()};
}

ExitCode compare(const Arguments& arguments) {
  const auto [old, now] = load_sides(arguments);
  return conclude(verdict::compare(old, now, arguments.rules), arguments.output);
}

}  // namespace

void define_compare(Command command) {
  Arguments& arguments = command.action(compare);
  command.option("REF", arguments.old_path, "The old results: a file, or a folder of repeated runs",
                 Presence::required);
  command.option("CMP", arguments.new_path, "The new results, unless REF holds both sides");
  add_options(command, arguments.rules, "2%");
  add_options(command, arguments.import);
  add_options(command, arguments.output);
}

}  // namespace wg::cli

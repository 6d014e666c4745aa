#include <algorithm>
#include <filesystem>
#include <future>

#include "cli/commands.hpp"
#include "cli/import_options.hpp"
#include "cli/verdict_options.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  std::string old_path;
  std::optional<std::string> new_path;
  import::Options import;
  verdict::Rules rules;
  VerdictOutput output;
};

/// The file itself, or those directly in a folder that are not hidden.
std::vector<std::string> files_at(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) return {path};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) files.push_back(entry.path());
  }
  if (files.empty()) throw InputError(path + ": the folder holds no files");
  std::ranges::sort(files);
  return files;
}

verdict::Side load_side(const std::string& path, const import::Options& options) {
  std::vector<results::Run> runs;
  for (const std::string& file : files_at(path)) runs.push_back(import::load(file, options));
  return verdict::side_of(runs);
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
  add_options(command, arguments.rules);
  add_options(command, arguments.import);
  add_options(command, arguments.output);
}

}  // namespace wg::cli

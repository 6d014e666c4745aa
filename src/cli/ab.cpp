#include <filesystem>

#include "cli/commands.hpp"
#include "cli/import_options.hpp"
#include "cli/measure_options.hpp"
#include "cli/progress_bar.hpp"
#include "cli/spread_options.hpp"
#include "cli/verdict_options.hpp"
#include "driver/checkout.hpp"
#include "driver/contest.hpp"
#include "driver/one_shot.hpp"
#include "results/file.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  std::array<std::string, 2> sides;
  std::optional<std::string> build, program, save;
  std::vector<std::string> program_arguments;
  driver::Terms terms;
  fleet::Choices spread;
  VerdictOutput output;
};

ExitCode contest(std::array<driver::Program, 2> programs, const Arguments& arguments) {
  for (driver::Program& program : programs) program = with_arguments(program, arguments.program_arguments);
  fleet::Spread spread(arguments.spread);
  const auto [comparison, runs] = [&] {
    ProgressBar bar;
    return spread.contest(programs, arguments.terms, std::bind_front(&ProgressBar::show, &bar));
  }();
  const ExitCode code = conclude(comparison, arguments.output);
  if (arguments.save) {
    replace_file(*arguments.save + "/old.json", to_json(runs.old));
    replace_file(*arguments.save + "/new.json", to_json(runs.now));
  }
  spread.finish();
  return code;
}

ExitCode ab(const Arguments& arguments) {
  if (arguments.build.has_value() != arguments.program.has_value()) {
    throw InputError("to compare git revisions, give both --build COMMAND and --program PATH");
  }
  refuse_idle_resume(arguments.spread);
  require_writable(arguments.output);
  if (arguments.save) std::filesystem::create_directories(*arguments.save);
  const auto& [old, now] = arguments.sides;
  if (!arguments.build) return contest({driver::named_program(old), driver::named_program(now)}, arguments);

  const std::array<driver::Checkout, 2> checkouts{driver::Checkout(old), driver::Checkout(now)};
  const auto built = [&](const driver::Checkout& checkout) {
    checkout.build(*arguments.build);
    return checkout.program(*arguments.program);
  };
  return contest({built(checkouts[0]), built(checkouts[1])}, arguments);
}

}  // namespace

void define_ab(Command command) {
  Arguments& arguments = command.action(ab);
  command.option("OLD", arguments.sides[0], "A benchmark program or, with --build, a git revision", Presence::required);
  command.option("NEW", arguments.sides[1], "The same for the new side", Presence::required);
  command.option("--build COMMAND", arguments.build, "A shell command that builds a revision in a temporary worktree");
  command.option("--program PATH", arguments.program, "The benchmark program that this command leaves");
  command.option("--pass WORD", arguments.program_arguments,
                 "An argument for both programs; {results} is a file to write");
  add_count(command, "--pairs N", arguments.terms.pairs, 5, 32, "Processes of each program");
  command.flag("--changed-only", arguments.terms.changed_only, "Skip cases whose kernels and launches are identical");
  command.option("--save FOLDER", arguments.save, "Keep the rounds here, in old.json and new.json");
  add_options(command, arguments.terms.selection);
  add_options(command, arguments.terms.settings);
  add_options(command, arguments.terms.rules, "1%");
  add_options(command, arguments.terms.import);
  add_options(command, arguments.spread, true);
  add_options(command, arguments.output);
}

}  // namespace wg::cli

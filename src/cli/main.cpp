#include "cli/commands.hpp"
#include "fleet/spread.hpp"
#include "tune/shared_out.hpp"

int main(int argc, char** argv) {
  using namespace wg::cli;
  const auto tasks = wg::tune::with_tuning_tasks(wg::fleet::measuring_handlers());
  if (const auto code = wg::fleet::serve_if_asked(argc, argv, tasks)) return *code;
  return Command::main(argc, argv, "Measures GPU kernels and judges the results.", [](Command program) {
    define_run(program.subcommand("run", "Measure benchmark programs"));
    define_show(program.subcommand("show", "Print a results file, ours or another tool's"));
    define_merge(program.subcommand("merge", "Join the shards of a run into one results file"));
    define_compare(program.subcommand("compare", "Judge new results against old ones"));
    define_ab(program.subcommand("ab", "Measure two programs or git revisions in turns, until each case is decided"));
    define_baseline(program.subcommand("baseline", "Record baselines, or accept an intended change"));
    define_gate(program.subcommand("gate", "Measure, and judge against baselines"));
    define_reference(
        program.subcommand("reference", "Set each kernel beside its vendor library and the hardware's limit"));
    define_report(program.subcommand("report", "Write an HTML report of results, a comparison or a history"));
    define_history(program.subcommand("history", "Keep runs by commit, and find where they changed"));
    define_sass(program.subcommand("sass", "Show or compare the machine code of kernels"));
    define_tune(program.subcommand("tune", "Search for the quickest parameters, and confirm the gain"));
    define_doctor(program.subcommand("doctor", "Check that this machine is fit to measure on"));
  });
}

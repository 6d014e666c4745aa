#include <algorithm>

#include "cli/baselines_options.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/spread_options.hpp"
#include "results/fields.hpp"
#include "support/text.hpp"

namespace wg::cli {
namespace {

struct Arguments {
  driver::JobOptions job;
  fleet::Choices spread;
  std::optional<std::string> note;
};

ExitCode report_on(const verdict::Recording& recording, const std::string& file) {
  using results::Status;
  std::vector<std::string> items;
  items.reserve(recording.removed.size() + recording.left_out.size());
  for (const std::string& id : recording.removed) items.push_back(id + ": removed, as there is no such case now");
  for (const verdict::Measurement& each : recording.left_out) {
    items.push_back(text::format("{}: not recorded; {}: {}", each.name.id(), name(each.status), each.reason));
  }
  const bool changed = !recording.recorded.empty() || !recording.removed.empty();
  report::Page page = new_page(false);
  page.paragraph(changed ? text::format("Baselines recorded in {}: {}", file, recording.recorded.size())
                         : text::format("Nothing valid was measured, so {} was not written.", file));
  page.list(items);
  page.list(recording.notes);
  print(page.text());

  const auto any = [&](Status status) {
    return std::ranges::count(recording.left_out, status, &verdict::Measurement::status) > 0;
  };
  if (any(Status::failed)) return ExitCode::failed;
  return any(Status::invalid) || !changed ? ExitCode::inconclusive : ExitCode::passed;
}

ExitCode record(const Arguments& arguments) {
  fleet::Spread spread(arguments.spread);
  const auto job = open_baselines(shared_out(arguments.job, spread, arguments.spread), driver::Purpose::record);
  std::optional<ProgressBar> bar(std::in_place);
  const auto recording = job->record(arguments.note, std::bind_front(&ProgressBar::show, &*bar));
  bar.reset();
  spread.finish();
  return report_on(recording, arguments.job.file);
}

ExitCode accept(const Arguments& arguments) {
  if (arguments.job.cases.empty()) throw InputError("name a case to accept; `baseline record` takes them all");
  return record(arguments);
}

/// The word that ends in .json is the baselines file, and the others go to `others`.
void add_shared_options(Command& command, Arguments& arguments, const std::string& names,
                        std::vector<std::string>& others, const std::string& help) {
  command.add(names, help + ", and the baselines file (*.json; default baselines.json)", true, Presence::optional,
              [&arguments, &others](const std::string& word) {
                (word.ends_with(".json") ? arguments.job.file : others.emplace_back()) = word;
              });
  command.option("-o,--output FILE", arguments.job.file, "The baselines file, whatever its name");
  command.option("--note TEXT", arguments.note, "Why, for the next reader of the file");
  add_options(command, arguments.job);
  add_options(command, arguments.spread, false);
}

void define_record(Command command) {
  Arguments& arguments = command.action(record);
  driver::JobOptions& job = arguments.job;
  add_shared_options(command, arguments, "PROGRAM", job.recipe.programs, "Benchmark programs");
  const std::string kept = "As for run; the file keeps it";
  command.option("-b,--benchmark NAME", job.recipe.benchmarks, kept);
  command.option("--filter TEXT", job.recipe.filters, kept);
  command.option("-a,--axis VALUES", job.recipe.axes, kept);
  command.option("--variant NAME", job.recipe.variants, kept);
  command.option("--mode MODE", job.mode, kept);
  command.option("--cache STATE", job.cache, kept);
  command.add("--timer TIMER", kept, false, Presence::optional, [&job](const std::string& given) {
    if (given != "cupti" && given != "events") throw InputError("'" + given + "' is not one of: cupti, events");
    parse_value(given, job.recipe.timer);
  });
  command.add("--valid-when JSON", kept, false, Presence::optional,
              [&job](const std::string& given) { job.valid_when = json::from_text<results::Policy>(given); });
}

void define_accept(Command command) {
  Arguments& arguments = command.action(accept);
  add_shared_options(command, arguments, "CASE", arguments.job.cases,
                     "Ids or benchmarks, in which * stands for anything");
}

}  // namespace

void define_baseline(Command command) {
  define_record(command.subcommand("record", "Measure every case, and keep the results as its baseline"));
  define_accept(command.subcommand("accept", "Take an intended change of some cases, and leave the rest"));
}

}  // namespace wg::cli

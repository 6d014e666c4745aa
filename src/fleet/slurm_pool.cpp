// A wave is one job array. Jobs are found by a name that follows from the work folder, so none can be lost track of.
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "driver/interrupt.hpp"
#include "driver/process.hpp"
#include "fleet/pool.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::fleet {
namespace {

namespace fs = std::filesystem;

constexpr double command_limit = 120;
constexpr double longest_silence = 600;  // a controller may be restarted while its jobs go on
constexpr double longest_poll = 30;

std::vector<std::string> job_filter(const fs::path& folder) {
  return {"--name=warpgauge-" + to_hex(hash_of(folder.string())), text::format("--user={}", ::getuid())};
}

/// In the pattern of an output file's name, % starts a placeholder.
std::string literal(const std::string& path) {
  std::string escaped;
  for (const char c : path) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

driver::Finished call(std::vector<std::string> command, const std::vector<std::string>& more) {
  command.insert(command.end(), more.begin(), more.end());
  // A user's defaults for squeue's and scancel's filters would hide our jobs.
  std::vector<std::string> unset;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name = text::split(*entry, '=').front();
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_")) unset.push_back(text::format("--unset={}", name));
  }
  if (!unset.empty()) {
    command.insert(command.begin(), unset.begin(), unset.end());
    command.insert(command.begin(), "env");
  }
  return driver::run_to_end({.arguments = std::move(command)}, command_limit);
}

void cancel(const fs::path& folder) {
  const driver::Finished done = call({"scancel"}, job_filter(folder));
  if (!done.exit.succeeded())
    std::cerr << "warpgauge: scancel failed, so jobs may be left: " << text::printable(done.output) << '\n';
}

/// Asks ever less often, to spare the controller: a twentieth of the time waited so far.
void wait_for_jobs(const fs::path& folder, const Pool::Tick& tick) {
  const double start = now();
  for (double answered = start;;) {
    const driver::Finished queue = call({"squeue", "--noheader", "--all", "--format=job=%i"}, job_filter(folder));
    if (queue.exit.succeeded() && queue.output.find("job=") == std::string::npos) return;
    if (queue.exit.succeeded()) answered = now();
    if (now() - answered > longest_silence) throw InputError("squeue keeps failing: " + queue.output);
    for (const double next = now() + std::clamp((now() - start) / 20, 0.5, longest_poll); now() < next;
         sleep_for(0.05)) {
      driver::throw_if_interrupted();
      tick();
    }
  }
}

template <class Step>
void or_cancel(const fs::path& folder, Step step) try {
  step();
} catch (...) {
  cancel(folder);
  throw;
}

class SlurmPool final : public Pool {
 public:
  SlurmPool(int gpus, std::vector<std::string> options) : gpus_(gpus), options_(std::move(options)) {}

  std::size_t slots() const override { return static_cast<std::size_t>(gpus_); }

  void run(const Wave& wave, const Tick& tick) override {
    or_cancel(wave.prefix.parent_path(), [&] {
      submit(wave);
      wait_for_jobs(wave.prefix.parent_path(), tick);
    });
  }

  void settle(const fs::path& folder, bool keep, const Tick& tick) override {
    if (!keep) cancel(folder);
    or_cancel(folder, [&] { wait_for_jobs(folder, tick); });
  }

 private:
  /// Paths reach the script as arguments, so the shell never reads them as code.
  void submit(const Wave& wave) const {
    const fs::path folder = wave.prefix.parent_path();
    replace_file(folder / "task.sh", text::format("#!/bin/sh\nexec \"$1\" {} \"$2\" \"$SLURM_ARRAY_TASK_ID\" {}\n",
                                                  task_option, slurm_device));
    std::vector<std::string> words = options_;
    const auto asks_for_gpus = [](std::string_view option) {
      return option.starts_with("--gres") || option.starts_with("--gpus") || option.starts_with("-G");
    };
    if (std::ranges::none_of(options_, asks_for_gpus)) words.emplace_back("--gres=gpu:1");
    // Ours come last, where they win.
    words.insert(words.end(), {job_filter(folder).front().replace(0, 2, "--job-"),
                               text::format("--array=0-{}%{}", wave.tasks - 1, gpus_), "--chdir=" + folder.string(),
                               text::format("--output={}-%a.log", literal(wave.prefix)), folder / "task.sh",
                               driver::own_program(), wave.prefix});
    const driver::Finished done = call({"sbatch"}, words);
    if (!done.exit.succeeded())
      throw InputError(text::format("sbatch {}: {}", done.exit.describe(), text::trim(done.output)));
  }

  int gpus_;
  std::vector<std::string> options_;
};

}  // namespace

std::unique_ptr<Pool> slurm_pool(int gpus, std::vector<std::string> sbatch_options) {
  return std::make_unique<SlurmPool>(gpus, std::move(sbatch_options));
}

}  // namespace wg::fleet

#include "cli/spread_options.hpp"

#include <algorithm>

#include "gpu/monitor.hpp"
#include "gpu/platform.hpp"
#include "support/text.hpp"

namespace wg::cli {
namespace {

constexpr int most_gpus = 1000;

std::vector<int> all_devices() {
  std::vector<int> devices;
  try {
    for (int device = 0;; devices.push_back(device++)) gpu::describe_device(device);
  } catch (const gpu::Unavailable& error) {
    if (devices.empty()) throw InputError(error.what());
  }
  return devices;
}

std::vector<int> devices_in(const std::string& list) {
  if (list == "all") return all_devices();
  std::vector<int> devices;
  for (const std::string_view word : text::split(list, ',')) {
    parse_value(std::string(text::trim(word)), devices);
    if (std::ranges::count(devices, devices.back()) > 1) throw InputError(text::format("GPU {} is named twice", word));
  }
  return devices;
}

results::Shard shard_in(const std::string& given) {
  const auto parts = text::split(given, '/');
  const auto number = text::to_integer(parts.front()).value_or(0), count = text::to_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || number < 1 || number > count || count > most_gpus) {
    throw InputError(text::format("'{}' is not K/N, with K from 1 to N and N at most {}", given, most_gpus));
  }
  return {.number = static_cast<int>(number), .count = static_cast<int>(count)};
}

}  // namespace

void add_options(Command& command, fleet::Choices& choices, bool with_shard) {
  command.add("--devices LIST", "Share the work among these GPUs: 0,2,3 or all", false, Presence::optional,
              [&choices](const std::string& given) { choices.devices = devices_in(given); });
  command.flag("--slurm", choices.slurm, "Share the work among the tasks of a Slurm job array");
  command.add("--gpus N", "With --slurm, the most GPUs to use at once (default 8)", false, Presence::optional,
              [&choices](const std::string& given) {
                parse_value(given, choices.gpus);
                if (choices.gpus < 1 || choices.gpus > most_gpus)
                  throw InputError(text::format("give from 1 to {}", most_gpus));
              });
  command.option("--sbatch OPTION", choices.sbatch_options, "An option for sbatch: --sbatch=--partition=gpu");
  command.option(
      "--work-dir FOLDER", choices.work_folder,
      text::format("Where shards keep their files; all nodes must see it (default {})", fleet::default_root));
  command.flag("--resume", choices.resume, "Go on from where the same command was stopped");
  command.option("--timings FILE", choices.timings, "Earlier results, by which shards are made equally long");
  if (!with_shard) return;
  command.add("--shard K/N", "Take only the Kth of N parts of the cases", false, Presence::optional,
              [&choices](const std::string& given) { choices.shard = shard_in(given); });
}

void refuse_idle_resume(const fleet::Choices& choices) {
  if (choices.resume && !choices.many_gpus())
    throw InputError("--resume needs --devices or --slurm; --devices 0 will do");
}

driver::JobOptions shared_out(driver::JobOptions options, fleet::Spread& spread, const fleet::Choices& choices) {
  refuse_idle_resume(choices);
  if (choices.many_gpus()) options.carry_out = std::bind_front(&fleet::Spread::measure, &spread);
  if (choices.shard) options.share = std::bind_front(&fleet::Spread::my_share, &spread);
  return options;
}

}  // namespace wg::cli

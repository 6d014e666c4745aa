#include "fleet/task.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <iostream>

#include "fleet/pool.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace wg::fleet {

std::optional<int> serve_if_asked(int argc, const char* const* argv, const Handlers& handlers) try {
  if (argc != 5 || std::string_view(argv[1]) != task_option) return std::nullopt;
  const std::string prefix = argv[2], index = argv[3], device = argv[4];
  if (device != slurm_device) ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const auto assignment = json::from_text<Assignment>(read_file(prefix + ".json"));
  std::filesystem::current_path(assignment.folder);
  handlers.at(assignment.kind)(
      {.order = assignment.order,
       .units = assignment.shards.at(static_cast<std::size_t>(text::to_integer(index).value())),
       .device = static_cast<int>(text::to_integer(device).value_or(0)),
       .save = [&](const Output& output) { replace_file(prefix + "-" + index + ".out", json::to_text(output)); }});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "warpgauge: " << text::printable(error.what()) << '\n';
  return static_cast<int>(ExitCode::bad_input);
}

}  // namespace wg::fleet

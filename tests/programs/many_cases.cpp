// Twelve host cases for the tests of sharing out. The environment steers them, and each set-up leaves a line in $LOG.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>
#include <warpgauge/warpgauge.hpp>

namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<int> twelve() {
  std::vector<int> values(12);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

const auto many = wg::benchmark("many").on_host().axis("i", twelve()).setup([](wg::Case& c) {
  const auto i = c.axis<std::string>("i");
  const std::string program = std::filesystem::read_symlink("/proc/self/exe").filename();
  std::ofstream(setting("LOG"), std::ios::app) << i + " " + program + " " + std::to_string(::getppid()) + "\n";

  // Case 7 kills the task that measures it: once, or every time.
  const bool first_time =
      setting("KILL") == "once" && i == "7" && std::filesystem::create_directory(setting("LOG") + ".killed");
  if (first_time || (setting("KILL") == "always" && i == "7")) {
    ::kill(::getppid(), SIGKILL);
    ::pause();
  }
  // It also waits while the file $LOG.hold is there.
  while (i == "7" && std::filesystem::exists(setting("LOG") + ".hold")) ::usleep(20'000);

  const bool is_slow = program == "slower" && i == "3";
  c.margin(1);  // wide, as the machine may be busy
  c.variant("sleep", [is_slow] { ::usleep(is_slow ? 40'000 : 2'000); });
});

}  // namespace

#include "gpu/monitor.hpp"

#include <filesystem>
#include <fstream>

namespace wg::gpu {

bool on_ac_power() {
  const auto first_word = [](const std::filesystem::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
  };
  std::error_code absent;
  for (const auto& supply : std::filesystem::directory_iterator("/sys/class/power_supply", absent)) {
    const bool powers_machine = first_word(supply.path() / "scope") != "Device";  // a mouse has a battery too
    if (powers_machine && first_word(supply.path() / "status") == "Discharging") return false;
  }
  return true;
}

}  // namespace wg::gpu

#pragma once

#include <array>
#include <string>
#include <vector>

namespace wg::cli {

enum class Shell { bash, zsh, fish };
constexpr auto names_of(Shell /*tag*/) { return std::array{"bash", "zsh", "fish"}; }

/// What may follow a command. None of these words needs quoting.
struct Vocabulary {
  std::vector<std::string> command;  // {"baseline", "record"}; empty for the program itself
  std::vector<std::string> subcommands;
  std::vector<std::string> options;  // long names, without their dashes
};

/// A script that makes `shell` complete the commands and options of `warpgauge`, and file names elsewhere.
std::string completion_script(Shell shell, const std::vector<Vocabulary>& commands);

}  // namespace wg::cli

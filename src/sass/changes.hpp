// What became of each function between two builds.
#pragma once

#include <array>

#include "sass/binary.hpp"
#include "support/enum_names.hpp"

namespace wg::sass {

enum class Status { changed, added, removed, renamed_registers, identical };
constexpr auto names_of(Status /*tag*/) {
  return std::array{"changed", "added", "removed", "registers renamed", "identical"};
}

struct Change {
  const Function* old = nullptr;  // null if it was added
  const Function* now = nullptr;  // null if it was removed
  Status status = Status::identical;
  std::vector<std::string> summary;  // "registers 32 → 40"
  std::vector<std::string> diff;

  const Function& latest() const { return now != nullptr ? *now : *old; }
  bool is_same_computation() const { return status == Status::identical || status == Status::renamed_registers; }
};

/// In the order of Status. Only functions whose bytes differ are disassembled.
std::vector<Change> changes_between(const Binary& old, const Binary& now);

/// A line for each function that `pattern` names and that did not turn out as expected. Throws InputError if it names
/// none.
std::vector<std::string> unmet(const std::vector<Change>& changes, const std::string& pattern, bool expect_change);

}  // namespace wg::sass

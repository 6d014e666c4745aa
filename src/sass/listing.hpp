// The text that `cuobjdump -sass` prints.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wg::sass {

/// Such as "@P0 IADD3 R1, R2, 0x4, RZ". The n-th lies at address 16 n.
using Instructions = std::vector<std::string>;

/// Each function's instructions, by its mangled name. The slots of the module's table of addresses, c[0x4], are
/// numbered in the order of their use, since other kernels move them.
std::map<std::string, Instructions> read_listing(std::string_view listing);

struct Parts {
  std::string_view guard;     // "@P0", or empty
  std::string_view opcode;    // "LDG.E.128"
  std::string_view operands;  // the rest

  /// "LDG"
  std::string_view operation() const { return opcode.substr(0, opcode.find('.')); }
};
Parts parts_of(std::string_view instruction);

/// How often each operation occurs, the commonest first.
using Mix = std::vector<std::pair<std::string, int>>;
Mix mix_of(const Instructions& instructions);

}  // namespace wg::sass

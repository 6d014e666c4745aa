// What a cubin, the ELF file that holds one module's machine code for one architecture, says of its functions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wg::gpu {

struct Code {
  /// Of the instructions, the compiler's constants, and the separately compiled functions that these may call.
  /// No name or path goes into it.
  std::uint64_t hash = 0;
  std::uint64_t constants = 0;  // a hash of those that the compiler keeps outside the instructions
  int instructions = 0;         // without the padding at the end
  int registers = 0;
  int shared_bytes = 0;  // static, without what the system reserves
  int stack_bytes = 0;
  int spill_bytes = 0;  // what ptxas calls "spill stores"
  int max_threads = 0;  // from __launch_bounds__; 0 if there are none
  auto operator<=>(const Code&) const = default;
};

struct CubinFunction {
  std::string name;  // mangled
  std::uint32_t symbol = 0;
  bool is_kernel = false;
  Code code;
};

struct Cubin {
  int architecture = 0;  // 90 for sm_90 and sm_90a
  std::vector<CubinFunction> functions;
};

inline constexpr int instruction_bytes = 16;

/// Takes code for sm_70 and later. Throws InputError.
Cubin read_cubin(std::string_view bytes);

/// A kernel's name as its source spells it.
std::string demangled(std::string_view name);

}  // namespace wg::gpu

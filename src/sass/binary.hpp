// The machine code in a program, library, object or cubin. cuobjdump unpacks and disassembles it.
#pragma once

#include <functional>

#include "gpu/cubin.hpp"
#include "sass/listing.hpp"
#include "support/temporary_folder.hpp"

namespace wg::sass {

/// A kernel, or a separately compiled device function, for one architecture.
struct Function {
  std::string name;          // see stable_name()
  std::string architecture;  // "sm_90a"
  int architecture_number = 0;
  std::size_t cubin = 0;
  gpu::CubinFunction entry;
};

/// Patterns use `*`, and are found anywhere in a name. An empty list lets everything through.
struct Filter {
  std::vector<std::string> kernels;
  std::vector<std::string> architectures;  // sm_90 also stands for sm_90a
};

bool is_named(const Function& function, std::string_view pattern);

class Binary {
 public:
  /// It disassembles nothing yet. Throws InputError, as disassemble() does.
  Binary(std::string path, const Filter& filter);

  /// By name and architecture. Copies of one function in several modules count once.
  const std::vector<Function>& functions() const { return functions_; }

  /// Hands over each function's instructions, without the padding, in no fixed order.
  void disassemble(const std::vector<const Function*>& wanted,
                   const std::function<void(const Function&, Instructions)>& take) const;

 private:
  struct Module {
    std::string file;
    std::int64_t instructions = 0;
  };

  std::string path_;
  TemporaryFolder folder_;
  std::vector<Module> cubins_;
  std::vector<Function> functions_;
};

}  // namespace wg::sass

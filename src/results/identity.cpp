#include "results/identity.hpp"

#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::results {

std::optional<std::uint64_t> launch_identity(const std::vector<Kernel>& kernels) {
  if (kernels.empty()) return std::nullopt;
  std::uint64_t identity = 0;  // a sum: kernels on several streams start in any order, and `arguments` holds the host's
  for (const Kernel& kernel : kernels) {
    const bool is_copy = kernel.grid.empty();
    if (kernel.arguments.empty() || (!is_copy && kernel.code.empty())) return std::nullopt;
    identity += hash_of(text::format("{} {} {} {} {} {} {}", is_copy ? kernel.name : kernel.code, kernel.arguments,
                                     shape_text(kernel.grid), shape_text(kernel.block), kernel.shared_bytes,
                                     kernel.registers, kernel.calls));
  }
  return identity;
}

std::vector<std::string> resource_changes(const Kernel& old, const Kernel& now) {
  std::vector<std::string> changes;
  const auto add = [&](const char* name, int Kernel::* figure, const char* unit) {
    if (old.*figure != now.*figure)
      changes.push_back(text::format("{} {} → {}{}", name, old.*figure, now.*figure, unit));
  };
  const bool code_is_known = !old.code.empty() && !now.code.empty();
  if (code_is_known) add("spills", &Kernel::spill_bytes, " bytes");
  if (code_is_known && old.spill_bytes == now.spill_bytes) add("stack", &Kernel::stack_bytes, " bytes");
  add("registers", &Kernel::registers, "");
  add("shared memory", &Kernel::shared_bytes, " bytes");
  if (code_is_known) add("instructions", &Kernel::instructions, "");
  return changes;
}

std::string bare_name(std::string_view kernel) {
  constexpr std::string_view unnamed = "(anonymous namespace)";
  std::size_t end = kernel.find_first_of("<(");
  while (end != std::string_view::npos && kernel.substr(end).starts_with(unnamed))
    end = kernel.find_first_of("<(", end + 1);
  if (end == std::string_view::npos || end == 0) return std::string(kernel);
  const std::string_view head = kernel.substr(0, end);
  return std::string(head.substr(head.find_last_of(" :") + 1));
}

std::string shape_text(const std::vector<int>& sides) {
  std::size_t used = sides.size();
  while (used > 1 && sides[used - 1] == 1) --used;
  std::string text;
  for (std::size_t i = 0; i < used; ++i) text += text::format("{}{}", i > 0 ? "x" : "", sides[i]);
  return text;
}

}  // namespace wg::results

#include "gpu/loaded_code.hpp"

#include <algorithm>
#include <atomic>

#include "support/error.hpp"

namespace wg::gpu {
namespace {

std::atomic<bool> identifying{false};

}  // namespace

void identify_kernels() { identifying = true; }
bool identifies_kernels() { return identifying; }

void LoadedCode::add(std::string_view cubin) try {
  for (CubinFunction& function : read_cubin(cubin).functions) {
    std::vector<Code>& known = by_name_[std::move(function.name)];
    if (std::ranges::count(known, function.code) == 0) known.push_back(function.code);
  }
} catch (const InputError&) {
  return;
}

std::optional<Code> LoadedCode::find(std::string_view name, int registers) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return std::nullopt;
  const auto allotted = [](int count) { return std::max(16, (count + 7) / 8 * 8); };  // a trace may give this
  const auto fits = [&](const Code& code) { return allotted(code.registers) == allotted(registers); };
  if (std::ranges::count_if(found->second, fits) != 1) return std::nullopt;
  return *std::ranges::find_if(found->second, fits);
}

}  // namespace wg::gpu

#include "sass/names.hpp"

#include "gpu/cubin.hpp"
#include "support/text.hpp"

namespace wg::sass {
namespace {

/// With -rdc, a name that is local to its file becomes __nv_static_<length>__<that many letters>_<name>.
std::string_view without_static_prefix(std::string_view name) {
  constexpr std::string_view prefix = "__nv_static_";
  if (!name.starts_with(prefix)) return name;
  const std::size_t end = name.find('_', prefix.size());
  const auto length = text::to_integer(name.substr(prefix.size(), end - prefix.size()));
  if (end == std::string_view::npos || !length || static_cast<std::size_t>(*length) + 2 >= name.size() - end)
    return name;
  return name.substr(end + static_cast<std::size_t>(*length) + 2);
}

bool is_per_build(std::string_view scope) {
  const bool is_versioned =
      (scope.starts_with("CUB_") || scope.starts_with("THRUST_")) && scope.find("_SM_") != std::string_view::npos;
  return is_versioned || scope.starts_with("_INTERNAL_") || scope == "(anonymous namespace)";
}

}  // namespace

std::string stable_name(std::string_view mangled) {
  const std::string whole = gpu::demangled(without_static_prefix(mangled));
  std::string name;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    if (whole.compare(at, 2, "::") == 0) {
      const std::size_t start = name.ends_with(')') ? name.rfind('(') : name.find_last_of(" <(:,") + 1;
      if (start < name.size() && is_per_build(std::string_view(name).substr(start))) {
        name.erase(start);
        ++at;
        continue;
      }
    }
    name += whole[at];
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string base_name(std::string_view name) {
  const std::string_view head = name.substr(0, name.find_first_of("<("));
  return std::string(head.substr(head.rfind(' ') + 1));
}

}  // namespace wg::sass

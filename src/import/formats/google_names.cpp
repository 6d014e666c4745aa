#include "import/formats/google_names.hpp"

#include "import/tables/scanner.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

/// The length of a name's first part. A slash within a template's arguments does not end it.
std::size_t part_length(std::string_view name) {
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '/' && depth <= 0) return at;
    depth += static_cast<int>(name[at] == '<') - static_cast<int>(name[at] == '>');
  }
  return name.size();
}

/// "8", "threads:4" and "manual_time" are parameters. The name of an unnamed one is empty.
std::optional<Axis> parameter_of(std::string_view part) {
  if (is_one_of(part, {"manual_time", "real_time"}))
    return Axis{.name = "timer", .value = part.substr(0, part.find('_'))};
  if (part == "process_time") return Axis{.name = "cpu", .value = "process"};
  const std::size_t colon = part.rfind(':');
  const std::string_view value = part.substr(colon + 1);
  if (!starts_with_number(value) || (colon == std::string_view::npos && !text::to_integer(value))) return std::nullopt;
  return Axis{.name = part.substr(0, colon != std::string_view::npos ? colon : 0), .value = value};
}

}  // namespace

GoogleNames::GoogleNames() {
  for (std::size_t position = 0; position <= max_axes; ++position)
    positions_.push_back("arg" + std::to_string(position));
}

Identity GoogleNames::split(std::string_view name) {
  axes_.clear();
  std::size_t benchmark_length = part_length(name);
  for (std::size_t at = benchmark_length; at < name.size();) {
    const std::string_view part = name.substr(at + 1, part_length(name.substr(at + 1)));
    at += part.size() + 1;
    const auto parameter = parameter_of(part);
    if (!parameter && axes_.empty()) {
      benchmark_length = at;
    } else if (axes_.size() <= max_axes) {
      Axis& axis = axes_.emplace_back(parameter.value_or(Axis{.value = part}));
      if (axis.name.empty()) axis.name = positions_[axes_.size() - 1];
    }
  }
  return {.benchmark = name.substr(0, benchmark_length), .axes = axes_};
}

}  // namespace wg::import

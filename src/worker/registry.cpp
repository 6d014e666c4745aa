#include "worker/registry.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg {
namespace {

using protocol::AxisKind;

std::deque<detail::Definition>& definitions() {
  static std::deque<detail::Definition> all;
  return all;
}

void add_text(detail::Definition& definition, AxisKind kind, std::string value) {
  protocol::Axis& axis = definition.benchmark.axes.back();
  if (axis.kind != AxisKind::type) axis.kind = kind;
  axis.values.push_back(std::move(value));
}

std::string fault_of(const detail::Definition& definition) {
  if (!definition.fault.empty()) return definition.fault;
  if (definition.benchmark.name.empty()) return "it has no name";
  if (!definition.setup) return "it has no setup()";
  std::set<std::string_view> names;
  for (const protocol::Axis& axis : definition.benchmark.axes) {
    if (!names.insert(axis.name).second) return text::format("it has two axes named {}", axis.name);
    if (axis.values.empty()) return text::format("its axis {} has no values", axis.name);
    std::set<std::string_view> values;
    for (const std::string& value : axis.values) {
      if (!values.insert(value).second) return text::format("its axis {} has the value {} twice", axis.name, value);
    }
  }
  return "";
}

}  // namespace

Registration::~Registration() = default;

namespace detail {

Definition& define(std::string_view name) {
  return definitions().emplace_back(Definition{.benchmark = {.name = text::valid_utf8(name)}});
}

void add_axis(Definition& definition, std::string_view name, bool of_types) {
  definition.benchmark.axes.push_back(
      {.name = std::string(name), .kind = of_types ? AxisKind::type : AxisKind::integer});
}

void add_value(Definition& definition, std::int64_t value) {
  add_text(definition, AxisKind::integer, std::to_string(value));
}
void add_value(Definition& definition, double value) {
  add_text(definition, AxisKind::floating, text::format("{}", value));
}
void add_value(Definition& definition, float value) {
  add_text(definition, AxisKind::floating, text::format("{}", value));
}
void add_value(Definition& definition, std::string_view value) {
  add_text(definition, AxisKind::string, std::string(value));
}

void add_values(Definition& definition, PowersOfTwo values) {
  if (values.first < 0 || values.last > 62 || values.step < 1) {
    definition.fault = "pow2(first, last, step) takes exponents from 0 to 62 and a step of 1 or more";
    return;
  }
  for (std::int64_t exponent = values.first; exponent <= values.last; exponent += values.step) {
    add_value(definition, std::int64_t{1} << exponent);
  }
}

void set_on_host(Definition& definition) { definition.benchmark.on_host = true; }
void set_setup(Definition& definition, Function<Case&> setup) { definition.setup = std::move(setup); }

std::size_t chosen_type(const Definition& definition, std::size_t position, const Case& current) {
  for (const protocol::Axis& axis : definition.benchmark.axes) {
    if (axis.kind != AxisKind::type || position-- > 0) continue;
    const auto value = current.axis<std::string_view>(axis.name);
    const auto found = std::ranges::find(axis.values, value);
    if (found == axis.values.end()) throw InputError(text::format("axis {} has no type {}", axis.name, value));
    return static_cast<std::size_t>(found - axis.values.begin());
  }
  throw std::logic_error("no such type axis");
}

std::string_view type_name(Element element, std::string_view signature) {
  constexpr std::array names{"U8", "I8", "U16", "I16", "U32", "I32", "U64", "I64", "F16", "BF16", "F32", "F64"};
  if (element != Element::other) return names.at(static_cast<std::size_t>(element));
  // GCC writes "... [with T = Name; std::string_view = ...]", and Clang "... [T = Name]".
  signature.remove_prefix(signature.find("T = ") + 4);
  const std::string_view type = signature.substr(0, std::min(signature.find(';'), signature.rfind(']')));
  // Without its namespaces: each compiler spells an unnamed one in its own way.
  const auto scope = type.rfind("::", type.find('<', 1));
  return scope == std::string_view::npos ? type : type.substr(scope + 2);
}

}  // namespace detail

std::vector<protocol::Benchmark> worker::catalog() {
  std::vector<protocol::Benchmark> all;
  std::set<std::string_view> names;
  for (const detail::Definition& definition : definitions()) {
    const std::string& name = definition.benchmark.name;
    const std::string fault = names.insert(name).second ? fault_of(definition) : "it is defined twice";
    if (!fault.empty()) throw InputError(text::format("benchmark '{}': {}", name, fault));
    all.push_back(definition.benchmark);
  }
  return all;
}

const detail::Definition& worker::definition_of(const std::string& benchmark) {
  const auto found = std::ranges::find(definitions(), benchmark, [](const auto& each) { return each.benchmark.name; });
  if (found == definitions().end()) throw InputError(text::format("the program has no benchmark {}", benchmark));
  return *found;
}

}  // namespace wg

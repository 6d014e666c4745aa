#include "driver/axis_override.hpp"

#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::driver {
namespace {

using protocol::AxisKind;

std::int64_t power_of_two(std::int64_t exponent) {
  if (exponent < 0 || exponent > 62) throw InputError(text::format("the exponent {} is not from 0 to 62", exponent));
  return std::int64_t{1} << exponent;
}

std::int64_t integer(std::string_view word) {
  if (word.starts_with("2^")) return power_of_two(integer(word.substr(2)));
  const auto value = text::to_integer(word);
  if (!value) throw InputError(text::format("'{}' is not an integer", word));
  return *value;
}

double number(std::string_view word) {
  const auto value = text::to_number(word);
  if (!value || !std::isfinite(*value)) throw InputError(text::format("'{}' is not a number", word));
  return *value;
}

std::vector<std::string_view> trimmed_parts(std::string_view list, char separator) {
  auto parts = text::split(list, separator);
  for (std::string_view& part : parts) part = text::trim(part);
  return parts;
}

/// The numbers of "a,b,c" or "first:last:step".
template <class Number>
std::vector<Number> numbers(std::string_view list, Number (*parse)(std::string_view)) {
  std::vector<Number> values;
  const auto range = trimmed_parts(list, ':');
  if (range.size() == 1) {
    for (const std::string_view word : trimmed_parts(list, ',')) values.push_back(parse(word));
    return values;
  }
  if (range.size() > 3) throw InputError("a range is [first:last] or [first:last:step]");
  const Number first = parse(range[0]);
  const Number step = range.size() == 3 ? parse(range[2]) : 1;
  const long double rounding = std::is_integral_v<Number> ? 0 : 1e-9L;  // so that [0:0.3:0.1] reaches 0.3
  const long double steps = step == 0 ? -1 : (static_cast<long double>(parse(range[1])) - first) / step + rounding;
  if (steps < 0) throw InputError("the range's step does not lead from its first value to its last");
  if (steps >= max_points) throw InputError(text::format("the range has more than {} values", max_points));
  for (int i = 0; i <= static_cast<int>(steps); ++i) {
    values.push_back(static_cast<Number>(first + static_cast<long double>(step) * i));
  }
  return values;
}

}  // namespace

AxisOverride parse_axis_override(std::string_view text) {
  const auto equals = text.find('=');
  std::string_view name = text::trim(text.substr(0, equals));
  const std::string_view values = equals == std::string_view::npos ? "" : text::trim(text.substr(equals + 1));
  constexpr std::string_view flag = "[pow2]";
  const bool exponents = text::lower_case(name).ends_with(flag);
  if (exponents) name = text::trim(name.substr(0, name.size() - flag.size()));
  if (name.empty() || values.empty() || values.starts_with('[') != values.ends_with(']')) {
    throw InputError(text::format("'{}' is not like n=4, n=[4,8], n=[4:16:4] or n[pow2]=[16:24:2]", text));
  }
  return {.name = std::string(name), .exponents = exponents, .values = std::string(values)};
}

std::vector<std::string> values_for(const AxisOverride& given, AxisKind kind) try {
  if (given.exponents && kind != AxisKind::integer) throw InputError("[pow2] needs an axis of integers");
  const bool is_list = given.values.starts_with('[');
  const std::string_view list =
      is_list ? std::string_view(given.values).substr(1, given.values.size() - 2) : given.values;
  if (text::trim(list).empty()) throw InputError("the list is empty");

  std::vector<std::string> values;
  if (kind == AxisKind::integer) {
    for (const auto value : numbers(list, integer)) {
      values.push_back(std::to_string(given.exponents ? power_of_two(value) : value));
    }
  } else if (kind == AxisKind::floating) {
    const bool is_range = list.find(':') != std::string_view::npos;  // its values carry rounding errors
    for (const double value : numbers(list, number)) {
      values.push_back(text::format("{}", is_range ? number(text::format("{:.15g}", value)) : value));
    }
  } else if (is_list) {
    for (const std::string_view word : trimmed_parts(list, ',')) values.emplace_back(word);
  } else {
    values.emplace_back(list);
  }
  return values;
} catch (const InputError& error) {
  throw InputError(text::format("axis {}: {}", given.name, error.what()));
}

}  // namespace wg::driver

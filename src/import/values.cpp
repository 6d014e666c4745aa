#include "import/values.hpp"

#include <cmath>

#include "support/text.hpp"

namespace wg::import {

std::string amount_fault(double value, std::string_view spelling) {
  if (!std::isfinite(value)) return text::format("{} is not finite", spelling);
  return text::format("{} is {}", spelling, value < 0 ? "negative" : "too large for a time or a rate");
}

std::optional<double> loose_number(std::optional<json::Value> value) {
  return value && is_scalar(*value) ? text::to_number(value->spelling()) : std::nullopt;
}

double amount(json::Value value) {
  const auto loose = loose_number(value);
  const double number = loose ? *loose : value.number();
  if (!is_amount(number)) value.fail(amount_fault(number, value.spelling()));
  return number;
}

std::int64_t count_of(std::optional<double> number) {
  constexpr double largest = 1e15;
  return number && *number >= 0 && *number <= largest ? static_cast<std::int64_t>(*number) : 0;
}

bool is_scalar(json::Value value) { return value.kind() != json::Kind::array && value.kind() != json::Kind::object; }

std::string_view text_of(json::Value object, std::string_view key) {
  const auto member = object.find(key);
  return member && is_scalar(*member) ? member->spelling() : "";
}

bool has(json::Value value, std::string_view key) { return value.kind() == json::Kind::object && value.find(key); }

}  // namespace wg::import

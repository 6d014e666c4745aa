// Checks on the figures that files give, and access to JSON that tools write loosely.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/json_reader.hpp"

namespace wg::import {

/// The largest time or rate. Its square, and its nanoseconds as a float, are finite.
inline constexpr double max_amount = 1e24;

constexpr bool is_amount(double value) { return value >= 0 && value <= max_amount; }

/// Why a figure that is spelt so is no time or rate.
std::string amount_fault(double value, std::string_view spelling);

/// A spread that a tool could not work out is written as infinite or NaN.
constexpr std::optional<double> known_spread(std::optional<double> spread) {
  return spread && is_amount(*spread) ? spread : std::nullopt;
}

/// A number, or a string that spells one. It may be NaN or infinite.
std::optional<double> loose_number(std::optional<json::Value> value);

/// The same for a time or rate, which must be there, finite and not negative.
double amount(json::Value value);

/// A count, or 0 if it is absent or no count.
std::int64_t count_of(std::optional<double> number);

bool is_scalar(json::Value value);

/// The spelling of a member that is a scalar, or an empty string.
std::string_view text_of(json::Value object, std::string_view key);

/// Whether `value` is an object with this member.
bool has(json::Value value, std::string_view key);

}  // namespace wg::import

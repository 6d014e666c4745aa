#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "support/text.hpp"

namespace wg::units {
namespace {

constexpr std::array<std::string_view, 10> prefixes{"n", "µ", "m", "", "k", "M", "G", "T", "P", "E"};
constexpr int lowest_power = -3;  // of 1000, for prefixes[0]

std::string scaled(double value, std::string_view unit, int digits, int highest_power) {
  if (value == 0 || !std::isfinite(value)) return text::format("{} {}", value, unit);
  // The exponent of the value as it will be rounded, so that 999.97 µs becomes 1.000 ms.
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(value) / (1 - 0.5 * std::pow(10, -digits)))));
  const int power = std::clamp(static_cast<int>(std::floor(exponent / 3.0)), lowest_power, highest_power);
  const int decimals = std::clamp(digits - 1 - (exponent - 3 * power), 0, digits + 2);
  const std::string_view prefix = prefixes.at(static_cast<std::size_t>(power - lowest_power));
  return text::format("{:.{}f} {}{}", value / std::pow(1000, power), decimals, prefix, unit);
}

}  // namespace

std::string duration(double seconds) { return scaled(seconds, "s", 4, 0); }

std::string with_prefix(double value, std::string_view unit) { return scaled(value, unit, 3, 6); }

std::string percent(double fraction, int decimals) { return text::format("{:.{}f}%", 100 * fraction, decimals); }

std::string axis_value(std::string_view value) {
  constexpr std::int64_t smallest_shortened = 1 << 16;
  const auto number = text::to_integer(value).value_or(0);
  const auto bits = static_cast<std::uint64_t>(number);
  if (number < smallest_shortened || !std::has_single_bit(bits)) return std::string(value);
  return text::format("2^{}", std::countr_zero(bits));
}

}  // namespace wg::units

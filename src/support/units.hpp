// Figures as people read them.
#pragma once

#include <string>
#include <string_view>

namespace wg::units {

/// Four significant digits: "1.536 µs".
std::string duration(double seconds);

/// Three significant digits and a decimal prefix: with_prefix(3.05e12, "B/s") is "3.05 TB/s".
std::string with_prefix(double value, std::string_view unit);

/// percent(0.0123) is "1.23%".
std::string percent(double fraction, int decimals = 2);

/// An axis value, with large powers of two written as "2^28".
std::string axis_value(std::string_view value);

}  // namespace wg::units

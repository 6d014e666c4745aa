// Units of time and of rates, as files and people spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wg::import {

/// 1000 for "ms", "msecond" or "Milliseconds". Absent for anything but a unit of time.
std::optional<double> per_second(std::string_view unit);

struct Unit {
  std::string name = "s";  // of the values once they are divided: "s", or a rate such as "GB/s"
  double divisor = 1;

  bool is_time() const { return name == "s"; }
  bool operator==(const Unit&) const = default;
};

/// A time ("us", "ns/op") or a rate ("GB/s", "TFLOPS", "items_per_second").
std::optional<Unit> parse_unit(std::string_view text);

/// The unit of `--unit`, which is absent if the option is. Throws InputError if it is not a unit.
std::optional<Unit> given_unit(std::string_view option);

}  // namespace wg::import

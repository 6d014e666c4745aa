#include "import/unit.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

// Micro is also the micro sign, the Greek letter, its capital, and the micro sign in Windows-1252.
constexpr std::array<std::pair<std::string_view, double>, 13> time_prefixes{{{"n", 1e9},
                                                                             {"u", 1e6},
                                                                             {"m", 1e3},
                                                                             {"", 1},
                                                                             {"\u00B5", 1e6},
                                                                             {"\u03BC", 1e6},
                                                                             {"\u039C", 1e6},
                                                                             {"\xB5", 1e6},
                                                                             {"p", 1e12},
                                                                             {"nano", 1e9},
                                                                             {"micro", 1e6},
                                                                             {"milli", 1e3},
                                                                             {"pico", 1e12}}};

constexpr std::array<std::string_view, 19> amounts{"B",   "kB",  "MB",   "GB",    "TB",    "KiB",   "MiB",
                                                   "GiB", "TiB", "FLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP",
                                                   "OP",  "MOP", "GOP",  "TOP",   "POP"};

bool is_second(std::string_view lowered) {
  return lowered == "s" || lowered == "sec" || lowered == "second" || lowered == "secs" || lowered == "seconds";
}

bool is_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// "GB" for "gb", and "TFLOP" for "tflops".
std::optional<std::string_view> known_amount(std::string_view lowered) {
  if (lowered.ends_with("ops")) lowered.remove_suffix(1);
  const auto* const found = std::ranges::find(amounts, lowered, text::lower_case);
  return found != amounts.end() ? std::optional(*found) : std::nullopt;
}

Unit rate_of(std::string_view amount) { return {.name = text::format("{}/s", amount)}; }

}  // namespace

std::optional<double> per_second(std::string_view unit) {
  const std::string lowered = text::lower_case(text::trim(unit));
  for (const auto& [prefix, count] : time_prefixes) {
    if (lowered.starts_with(prefix) && is_second(std::string_view(lowered).substr(prefix.size()))) return count;
  }
  return std::nullopt;
}

std::optional<Unit> parse_unit(std::string_view text) {
  text = text::trim(text);
  if (const auto divisor = per_second(text)) return Unit{.divisor = *divisor};
  const std::string storage = text::lower_case(text);
  const std::string_view lowered = storage;
  for (const std::string_view per : {"/", "_per_", " per ", "_", " ", "p"}) {
    const std::size_t at = lowered.rfind(per);
    if (at == std::string_view::npos) continue;
    const std::string_view top = text::trim(lowered.substr(0, at));
    const std::string_view bottom = text::trim(lowered.substr(at + per.size()));
    const bool says_per = per == "/" || per.size() > 1;
    if (is_second(bottom)) {
      const bool bits = text.substr(0, at).ends_with('b') && text[0] < 'a' && top.size() == 2;  // "Gb/s" is not "GB/s"
      if (const auto amount = known_amount(top)) return rate_of(bits ? text.substr(0, at) : *amount);
      if (says_per && is_word(top) && !per_second(top)) return rate_of(top);
    } else if (const auto divisor = per_second(top); divisor && says_per && is_word(bottom)) {
      return Unit{.divisor = *divisor};
    }
  }
  if (const auto amount = known_amount(lowered); amount && lowered.ends_with("ops")) return rate_of(*amount);
  if (lowered == "fps") return rate_of("frames");
  if (lowered == "qps") return rate_of("queries");
  return std::nullopt;
}

std::optional<Unit> given_unit(std::string_view option) {
  if (option.empty()) return std::nullopt;
  if (auto unit = parse_unit(option)) return unit;
  throw InputError(text::format("'{}' is neither a time (s, ms, us, ns) nor a rate (GB/s, TFLOPS, items/s)", option));
}

}  // namespace wg::import

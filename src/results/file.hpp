// Warpgauge's own results file.
#pragma once

#include <string>
#include <string_view>

#include "results/model.hpp"

namespace wg::results {

inline constexpr std::string_view format_name = "warpgauge-results";
inline constexpr int format_version = 1;

/// One case a line.
std::string to_json(const Run& run);

/// `rounds` leaves out single launches and kernels, which are most of a file and of no use to a verdict.
enum class Detail { all, rounds };

/// Throws an InputError that names the place of the first fault.
Run from_json(std::string text, Detail detail = Detail::all);

}  // namespace wg::results

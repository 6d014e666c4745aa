// Whether a machine is fit to measure on.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "gpu/platform.hpp"

namespace wg::gpu {

enum class Health { ok, warning, unfit };
constexpr auto names_of(Health /*tag*/) { return std::array{"ok", "warning", "unfit"}; }

struct Finding {
  std::string subject;
  Health health = Health::ok;
  std::string text;
};

/// Opens the GPU and measures a large copy on it.
std::vector<Finding> examine(int device);

/// What rounds of a copy of `bytes` say about the machine.
std::vector<Finding> judge_copy(const std::vector<results::Round>& rounds, double bytes, const results::Device& device);

}  // namespace wg::gpu

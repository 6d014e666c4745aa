// The dense products' share of the Hopper kernel.
#pragma once

#include <array>
#include <cstdint>

#include "gemm/hopper/choice.hpp"
#include "gemm/problem.hpp"

namespace wg::kernels::gemms::hopper {

inline constexpr std::array<std::uint32_t, 11> dense_widths = {32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256};
inline constexpr std::array<std::uint32_t, 3> deferring_widths = {128, 192, 256};

[[nodiscard]] const LoopModel& dense_loop_model(Element type);

// `problem` is as the caller gave it.
[[nodiscard]] Work dense_work(const Problem& problem);

// Runs any plan of that work with one of those widths, on the problem as repack() has left it. If `dependent`, the
// stream's last kernel is repacking the operands, and lets this one start early.
void run_dense(const Problem& problem, const Plan& plan, const Launch& launch, bool dependent);

}  // namespace wg::kernels::gemms::hopper

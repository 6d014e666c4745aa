#include "sass/occupancy.hpp"

#include <algorithm>

namespace wg::sass {
namespace {

struct Multiprocessor {
  int architecture, warps, blocks, shared_kib;
};
constexpr Multiprocessor multiprocessors[] = {
    {70, 64, 32, 96},   {72, 64, 32, 96},   {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},
    {87, 48, 16, 164},  {89, 48, 24, 100},  {90, 64, 32, 228},  {100, 64, 32, 228}, {103, 64, 32, 228},
    {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100},
};

int round_up(int value, int step) { return (value + step - 1) / step * step; }

}  // namespace

std::optional<double> occupancy(const gpu::Code& code, int architecture, int threads) {
  const auto* const limits = std::ranges::find(multiprocessors, architecture, &Multiprocessor::architecture);
  if (limits == std::ranges::end(multiprocessors)) return std::nullopt;
  constexpr int warp = 32, quarters = 4, registers_per_quarter = 16384;  // a warp's registers lie in one quarter
  const int warps_per_block = round_up(threads, warp) / warp;
  const int warps_by_registers = quarters * (registers_per_quarter / round_up(std::max(code.registers, 1) * warp, 256));
  const int shared =
      architecture >= 80 ? round_up(code.shared_bytes + 1024, 128) : round_up(std::max(code.shared_bytes, 1), 256);
  const int blocks = std::min({limits->blocks, std::min(limits->warps, warps_by_registers) / warps_per_block,
                               1024 * limits->shared_kib / shared});
  return static_cast<double>(blocks * warps_per_block) / limits->warps;
}

}  // namespace wg::sass

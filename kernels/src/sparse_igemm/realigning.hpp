// Blocks that shift an unaligned B into place themselves, which spares a small product the kernel that would repack it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sparse_igemm/paths.hpp"

namespace wg::kernels::sparse {

inline constexpr std::array<std::uint32_t, 3> realigning_widths = {32, 64, 96};
inline constexpr std::uint32_t piece_bytes = 16;

// B as the aligned pieces that lie wholly inside its memory. Offsets count from the first piece, modulo 2^32. Up to 15
// bytes at each end of B lie in no piece.
struct Pieces {
  const std::uint8_t* first = nullptr;
  std::uint32_t last = 0;   // the offset of the last piece
  std::uint32_t start = 0;  // and of B's first element
  std::uint32_t stride = 0;
  std::uint32_t columns = 0;
  std::uint32_t k = 0;
};

[[nodiscard]] bool has_pieces(const gemms::Operand& b);
[[nodiscard]] Pieces pieces_of(const gemms::Operand& b);

[[nodiscard]] bool can_realign(const gemms::hopper::Plan& plan);
[[nodiscard]] const gemms::hopper::LoopModel& realigning_model();
[[nodiscard]] gemms::hopper::Work realigning_work(const Problem& problem);

// A plan, if B is unaligned and realigning is expected to beat repacking. Here B is as the caller gave it.
[[nodiscard]] std::optional<gemms::hopper::Plan> choose_realigning(const Problem& problem,
                                                                   const gemms::hopper::Residency& residency);

// Runs a plan that can_realign() on a B that has_pieces(). It takes no workspace.
void run_realigning(const Problem& problem, const gemms::hopper::Plan& plan, const Launch& launch);

}  // namespace wg::kernels::sparse

#include <stdexcept>
#include <string>

#include "gemm/pieces.cuh"
#include "gemm/repack.hpp"
#include "integers.hpp"
#include "launcher.hpp"
#include "ptx/hopper.cuh"

namespace wg::kernels::gemms {
namespace {

constexpr std::uint32_t threads = 256;
constexpr std::uint32_t pieces_per_thread = 4;
constexpr std::uint32_t cache_line_bytes = 128;

// One operand's copy. A block takes a patch of lines, `1 << log_pieces` pieces wide.
struct Copy {
  const std::uint8_t* from = nullptr;
  const std::uint8_t* from_end = nullptr;
  std::uint8_t* to = nullptr;
  std::int64_t from_stride = 0;  // all in bytes
  std::int64_t to_stride = 0;
  std::uint32_t lines = 0;
  std::uint32_t line_bytes = 0;
  std::uint32_t pieces = 0;  // in a line, with the zeros after it
  std::uint32_t log_pieces = 0;
  Divisor patches_across;
  std::uint32_t patches = 0;
  bool transposes = false;
};

struct Copies {
  Copy operands[2];
};

// The two aligned pieces around 16 bytes at any address.
class Window {
 public:
  __device__ void load(const Copy& copy, std::uint32_t line, std::uint32_t byte) {
    const std::uint8_t* const start = copy.from + line * copy.from_stride + byte;
    offset_ = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(start)) % piece_bytes;
    const std::uint8_t* const aligned = start - offset_;
    if (aligned >= copy.from && aligned + 2 * piece_bytes <= copy.from_end) {
      low_ = __ldg(reinterpret_cast<const uint4*>(aligned));
      high_ = __ldg(reinterpret_cast<const uint4*>(aligned) + 1);
      return;
    }
    // At the two ends of the matrix, which no read may pass.
    const auto word = [&](int first) {
      std::uint32_t value = 0;
#pragma unroll
      for (int i = 0; i < 4; ++i) value |= start + first + i < copy.from_end ? __ldg(start + first + i) << 8 * i : 0;
      return value;
    };
    low_ = {word(0), word(4), word(8), word(12)};
    offset_ = 0;
  }

  // Only the first `valid` bytes are kept.
  [[nodiscard]] __device__ uint4 piece(int valid) const {
    return masked(shifted_piece(low_, high_, offset_), mask_of_first(valid));
  }

 private:
  uint4 low_{};
  uint4 high_{};
  std::uint32_t offset_ = 0;
};

// Writes four bytes of each of four lines, from `line` on, as four bytes of each of four other lines.
__device__ void store_transposed(const Copy& copy, std::uint32_t line, std::uint32_t byte, uint4 words) {
  const std::uint32_t low[] = {__byte_perm(words.x, words.y, 0x5140), __byte_perm(words.x, words.y, 0x7362)};
  const std::uint32_t high[] = {__byte_perm(words.z, words.w, 0x5140), __byte_perm(words.z, words.w, 0x7362)};
#pragma unroll
  for (std::uint32_t i = 0; i < 4; ++i) {
    if (byte + i >= copy.line_bytes) break;
    *reinterpret_cast<std::uint32_t*>(copy.to + (byte + i) * copy.to_stride + line) =
        __byte_perm(low[i / 2], high[i / 2], i % 2 == 0 ? 0x5410 : 0x7632);
  }
}

__global__ __launch_bounds__(threads) void repack_operands(const __grid_constant__ Copies copies) {
#if WG_HOPPER_CODE
  ptx::start_dependent_kernel();
#endif
  const bool second = blockIdx.x >= copies.operands[0].patches;
  const Copy& copy = copies.operands[second ? 1 : 0];
  const std::uint32_t patch = blockIdx.x - (second ? copies.operands[0].patches : 0);
  const std::uint32_t down = (patch / copy.patches_across * threads + threadIdx.x) >> copy.log_pieces;
  const std::uint32_t across = (patch % copy.patches_across << copy.log_pieces) + threadIdx.x % (1 << copy.log_pieces);
  const std::uint32_t line = down * pieces_per_thread;
  const std::uint32_t byte = across * piece_bytes;
  if (line >= copy.lines || across >= copy.pieces) return;

  const auto valid = static_cast<int>(byte < copy.line_bytes ? lesser(copy.line_bytes - byte, piece_bytes) : 0);
  Window windows[pieces_per_thread];
  if (valid > 0) {
#pragma unroll
    for (std::uint32_t i = 0; i < pieces_per_thread; ++i) windows[i].load(copy, lesser(line + i, copy.lines - 1), byte);
  }
  const uint4 p[] = {windows[0].piece(valid), windows[1].piece(valid), windows[2].piece(valid),
                     windows[3].piece(valid)};

  if (copy.transposes) {
    store_transposed(copy, line, byte, {p[0].x, p[1].x, p[2].x, p[3].x});
    store_transposed(copy, line, byte + 4, {p[0].y, p[1].y, p[2].y, p[3].y});
    store_transposed(copy, line, byte + 8, {p[0].z, p[1].z, p[2].z, p[3].z});
    store_transposed(copy, line, byte + 12, {p[0].w, p[1].w, p[2].w, p[3].w});
  } else {
#pragma unroll
    for (std::uint32_t i = 0; i < pieces_per_thread; ++i) {
      if (line + i < copy.lines) *reinterpret_cast<uint4*>(copy.to + (line + i) * copy.to_stride + byte) = p[i];
    }
  }
}

bool needs_transposing(const Operand& operand) { return operand.type == Element::i8 && !operand.k_major; }

// The copy of an operand, but for its address.
Operand packed(Operand operand) {
  operand.k_major = operand.k_major || needs_transposing(operand);
  const std::uint32_t bytes = bytes_of(operand.type);
  const std::int64_t line_bytes = std::int64_t{operand.line_length()} * bytes;
  operand.stride = round_up(line_bytes, line_bytes < cache_line_bytes ? piece_bytes : cache_line_bytes) / bytes;
  return operand;
}

Copy plan_copy(const Operand& from, const Operand& to) {
  const std::uint32_t bytes = bytes_of(from.type);
  Copy copy{.from = static_cast<const std::uint8_t*>(from.data),
            .to = static_cast<std::uint8_t*>(const_cast<void*>(to.data)),
            .from_stride = from.stride * bytes,
            .to_stride = to.stride * bytes,
            .lines = from.lines(),
            .line_bytes = from.line_length() * bytes,
            .transposes = needs_transposing(from)};
  copy.from_end = copy.from + (copy.lines - 1) * copy.from_stride + copy.line_bytes;
  const std::uint32_t pieces = divide_up(copy.transposes ? copy.line_bytes : to.line_length() * bytes, piece_bytes);
  copy.pieces = pieces;
  // A transposing warp is 4 pieces wide, so that its 32 lines make whole sectors of the copy.
  copy.log_pieces = lesser(static_cast<std::uint32_t>(std::bit_width(pieces - 1)), copy.transposes ? 2 : 5);
  copy.patches_across = Divisor(divide_up(pieces, 1U << copy.log_pieces));
  copy.patches = copy.patches_across.value() * divide_up(copy.lines, (threads >> copy.log_pieces) * pieces_per_thread);
  return copy;
}

// cp.async reads a whole piece however little of it is wanted, so the portable path needs lines that end on one too.
std::size_t bytes_on_path(const Operand* operand, bool hopper) {
  if (operand == nullptr || operand->extent == 0 || operand->k == 0) return 0;
  const std::uint32_t bytes = bytes_of(operand->type);
  const bool ends_well = hopper || operand->line_length() * bytes % piece_bytes == 0;
  if (operand->alignment() >= piece_bytes && ends_well && !needs_transposing(*operand)) return 0;
  const Operand copy = packed(*operand);
  return cache_line_bytes + static_cast<std::size_t>(copy.lines() * copy.stride * bytes);
}

}  // namespace

std::size_t repack_bytes(const Operand& operand) { return bytes_on_path(&operand, false); }

Lines lines_on_hopper(const Operand& operand) {
  const std::uint64_t k_bytes = std::uint64_t{operand.k} * bytes_of(operand.type);
  if (bytes_on_path(&operand, true) > 0) return {.repacked_mb = static_cast<double>(operand.extent * k_bytes) / 0x1p20};
  return {operand.alignment(), operand.k_major && k_bytes % cache_line_bytes != 0};
}

void launch_repacking(std::span<const Repacking> repackings, cudaStream_t stream) {
  Copies copies;
  Copy* copy = copies.operands;
  for (const auto& [from, to] : repackings) *copy++ = plan_copy(from, to);
  const std::uint32_t blocks = copies.operands[0].patches + copies.operands[1].patches;
  launch_kernel(repack_operands, {.blocks = blocks, .threads = threads}, copies, stream);
}

void check_room_to_repack(const Operand* first, const Operand* second, const Launch& launch) {
  const bool hopper = current_device(launch.path).hopper;
  const std::size_t needed = bytes_on_path(first, hopper) + bytes_on_path(second, hopper);
  const std::size_t room = launch.workspace.data == nullptr ? 0 : launch.workspace.bytes;
  if (needed > room) {
    throw std::invalid_argument("gemm: these operands must be repacked, in " + std::to_string(needed) +
                                " bytes of workspace, and it has " + std::to_string(room));
  }
}

bool repack(Operand* first, Operand* second, Launch& launch) {
  check_room_to_repack(first, second, launch);
  Workspace& workspace = launch.workspace;
  if (workspace.data == nullptr) workspace.bytes = 0;
  const bool hopper = current_device(launch.path).hopper;

  Repacking repackings[2];
  std::size_t count = 0;
  for (Operand* const operand : {first, second}) {
    const std::size_t bytes = bytes_on_path(operand, hopper);
    if (bytes == 0) continue;
    auto* const start = static_cast<std::byte*>(workspace.data);
    Operand target = packed(*operand);
    target.data = start + -reinterpret_cast<std::uintptr_t>(start) % cache_line_bytes;
    // The copy engine takes several times as long over a line that ends inside its box.
    if (hopper && operand->k_major) target.k = static_cast<std::uint32_t>(target.stride);
    repackings[count++] = {*operand, target};
    *operand = target;
    workspace = {start + bytes, workspace.bytes - bytes};
  }
  if (count > 0) launch_repacking({repackings, count}, launch.stream);
  return count > 0;
}

}  // namespace wg::kernels::gemms

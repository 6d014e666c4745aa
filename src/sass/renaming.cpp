#include "sass/renaming.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <numeric>
#include <optional>
#include <utility>

#include "gpu/cubin.hpp"
#include "support/text.hpp"

namespace wg::sass {
namespace {

constexpr auto npos = std::string_view::npos;

/// The register files: general, uniform, predicates, uniform predicates and convergence barriers.
constexpr std::array<std::string_view, 5> files{"R", "UR", "P", "UP", "B"};
constexpr std::size_t file_size = 256;

struct Register {
  std::size_t index = 0;           // among those of all files
  std::size_t start = 0, end = 0;  // of its number in the text
};

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::vector<Register> registers_in(std::string_view text) {
  std::vector<Register> found;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    for (end = at; end < text.size() && is_word_letter(text[end]);) ++end;
    const std::string_view word = text.substr(at, end - at);
    const std::size_t digits = word.find_first_of("0123456789");
    if (digits == npos || (at > 0 && text[at - 1] == '.')) continue;  // a modifier, such as the byte selector .B1
    const auto file = static_cast<std::size_t>(std::ranges::find(files, word.substr(0, digits)) - files.begin());
    const auto number = static_cast<std::size_t>(text::to_integer(word.substr(digits)).value_or(file_size));
    if (file < files.size() && number < file_size) found.push_back({file * file_size + number, at + digits, end});
  }
  return found;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Where a jump's address starts in the operands.
std::size_t target_position(const Parts& parts) {
  return is_one_of(parts.operation(), {"BRA", "BSSY", "CALL", "JMP", "LEPC", "WARPSYNC"}) ? parts.operands.rfind("0x")
                                                                                          : npos;
}

std::optional<std::size_t> jump_target(const Parts& parts) {
  const std::size_t position = target_position(parts);
  if (position == npos || !is_one_of(parts.operation(), {"BRA", "CALL", "JMP"})) return std::nullopt;
  std::size_t address = 0;
  const std::string_view digits = parts.operands.substr(position + 2);
  std::from_chars(digits.begin(), digits.end(), address, 16);
  return address / gpu::instruction_bytes;
}

bool falls_through(const Parts& parts) {
  const bool is_conditional = !parts.guard.empty() || (parts.operation() == "BRA" && !parts.operands.starts_with("0x"));
  return is_conditional || !is_one_of(parts.operation(), {"BRA", "JMP", "EXIT", "RET"});
}

/// How many letters of the operands name what is written: the first operand, and predicates that directly follow it.
std::size_t written_length(const Parts& parts) {
  if (is_one_of(parts.operation(),
                {"BRA", "BRX", "BSYNC", "BREAK", "CALL", "JMP", "JMX", "RET", "EXIT", "WARPSYNC", "BAR", "NANOSLEEP"}))
    return 0;
  const auto operands = text::split(parts.operands, ',');
  const auto is_predicate = [](std::string_view operand) {
    return text::trim(operand).starts_with('P') || text::trim(operand).starts_with("UP");
  };
  if (operands[0].find('[') != npos) return 0;
  std::size_t count = 1;
  if (is_predicate(operands[0])) {
    // A comparison writes two predicates, and these write a predicate and a register.
    const bool has_second =
        operands.size() > 2 &&
        (is_predicate(operands[1]) || is_one_of(parts.operation(), {"SHFL", "ATOM", "ATOMG", "LOP3", "ULOP3"}));
    count += has_second ? 1 : 0;
  } else {
    while (count + 1 < operands.size() && is_predicate(operands[count])) ++count;
  }
  return static_cast<std::size_t>(operands[count - 1].end() - parts.operands.begin());
}

/// How many registers a result fills.
std::size_t width_of(const Parts& parts) {
  const auto has = [&](std::string_view modifier) { return parts.opcode.find(modifier) != npos; };
  const std::string_view operation = parts.operation();
  if (operation.ends_with("GMMA")) {  // HGMMA.64x128x16.F32
    const auto shape = text::split(parts.opcode, 'x');
    return static_cast<std::size_t>(shape.size() > 2 ? text::to_integer(shape[1]).value_or(2) : 2) /
           (has(".F32") || has(".S") ? 2 : 4);
  }
  if (has(".128") || parts.opcode.ends_with(".4") || (operation.ends_with("MMA") && !parts.opcode.ends_with(".F16")))
    return 4;
  const bool is_double = is_one_of(operation, {"DADD", "DMUL", "DFMA", "HMMA", "LEPC"}) || parts.opcode == "CS2R";
  const bool converts_to_64 = is_one_of(operation, {"F2F", "I2F", "F2I"}) && parts.opcode.substr(3, 4).ends_with("64");
  return is_double || converts_to_64 || has(".64") || has(".WIDE") || parts.opcode.ends_with(".2") ? 2 : 1;
}

/// For each old register, the new one that is sure to hold the same value.
using Pairing = std::array<std::uint16_t, files.size() * file_size>;
constexpr std::uint16_t unpaired = 0xFFFF;

/// Runs one instruction of each side. False if they read different values.
bool step(Pairing& pairing, std::string_view old, std::string_view now) {
  const Parts parts = parts_of(old);
  const auto first = static_cast<std::size_t>(parts.operands.begin() - old.begin()),
             last = first + written_length(parts);
  const auto olds = registers_in(old), news = registers_in(now);
  const auto is_written = [&](const Register& each) { return each.start >= first && each.start < last; };
  for (std::size_t i = 0; i < olds.size(); ++i) {
    if (!is_written(olds[i]) && pairing.at(olds[i].index) != news.at(i).index) return false;
  }
  for (std::size_t i = 0; i < olds.size(); ++i) {
    if (!is_written(olds[i])) continue;
    const std::size_t width = olds[i].index < 2 * file_size ? std::min(width_of(parts), file_size) : 1;
    for (std::size_t offset = 0; offset < width; ++offset) {
      const auto index = static_cast<std::uint16_t>(news.at(i).index + offset);
      std::ranges::replace(pairing, index, unpaired);
      pairing.at(olds[i].index + offset) = index;
    }
  }
  return true;
}

/// Keeps the pairs that hold on one more path to an instruction. True if that is news.
bool merge(std::optional<Pairing>& known, const Pairing& arriving) {
  const std::optional<Pairing> before = known;
  if (!known) known = arriving;
  std::ranges::transform(*known, arriving, known->begin(), [](auto a, auto b) { return a == b ? a : unpaired; });
  return known != before;
}

}  // namespace

std::string without_registers(std::string_view instruction) {
  constexpr std::string_view hint = ".reuse";
  std::string text;
  std::size_t copied = 0;
  for (const Register& each : registers_in(instruction)) {
    text += instruction.substr(copied, each.start - copied);
    copied = each.end;
  }
  text += instruction.substr(copied);
  for (std::size_t at = 0; (at = text.find(hint, at)) != npos;) text.erase(at, hint.size());
  return text;
}

std::string outline_of(std::string_view instruction) {
  const Parts parts = parts_of(instruction);
  if (const std::size_t position = target_position(parts); position != npos)
    instruction.remove_suffix(parts.operands.size() - position);
  return without_registers(instruction);
}

bool differ_only_in_registers(const Instructions& old, const Instructions& now) {
  if (!std::ranges::equal(old, now, {}, without_registers, without_registers)) return false;
  std::map<std::size_t, std::optional<Pairing>> at_targets{{0, Pairing{}}};
  std::iota(at_targets[0]->begin(), at_targets[0]->end(), 0);
  for (const std::string& instruction : old) {
    const Parts parts = parts_of(instruction);
    if (is_one_of(parts.operation(), {"BRX", "JMX"})) return old == now;  // a computed jump cannot be followed
    if (const auto target = jump_target(parts)) at_targets[*target];
  }
  // Pairs are only ever lost, so the passes end.
  for (bool changed = true; std::exchange(changed, false);) {
    std::optional<Pairing> pairing;
    for (std::size_t at = 0; at < old.size(); ++at) {
      if (const auto joined = at_targets.find(at); joined != at_targets.end()) {
        if (pairing) merge(joined->second, *pairing);
        pairing = joined->second;
      }
      if (!pairing) continue;
      if (!step(*pairing, old[at], now[at])) return false;
      const Parts parts = parts_of(old[at]);
      if (const auto target = jump_target(parts)) changed |= merge(at_targets[*target], *pairing) && *target <= at;
      if (!falls_through(parts)) pairing.reset();
    }
  }
  return true;
}

}  // namespace wg::sass

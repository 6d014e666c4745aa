#include "sass/listing.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace wg::sass {
namespace {

constexpr auto npos = std::string_view::npos;

void renumber_address_slot(std::string& instruction, std::vector<std::string>& slots) {
  constexpr std::string_view bank = "c[0x4][";
  const std::size_t found = instruction.find(bank);
  if (found == npos) return;
  const std::size_t start = found + bank.size();
  const std::string slot = instruction.substr(start, instruction.find(']', start) - start);
  if (!slot.starts_with("0x") && !slot.ends_with("RZ")) return;  // a register chooses it
  const auto number = std::ranges::find(slots, slot) - slots.begin();
  if (number == std::ssize(slots)) slots.push_back(slot);
  instruction.replace(start, slot.size(), text::format("address {}", number));
}

}  // namespace

std::map<std::string, Instructions> read_listing(std::string_view listing) {
  constexpr std::string_view title = "Function : ";
  std::map<std::string, Instructions> functions;
  Instructions* current = nullptr;
  std::vector<std::string> slots;
  for (std::size_t at = 0, end = 0; at < listing.size(); at = end + 1) {
    end = std::min(listing.find('\n', at), listing.size());
    const std::string_view line = listing.substr(at, end - at);
    const std::size_t semicolon = line.find(';');
    if (semicolon == npos) {
      const std::size_t found = line.ends_with("*/") ? npos : line.find(title);
      if (found == npos) continue;
      current = &(functions[std::string(text::trim(line.substr(found + title.size())))] = {});
      slots.clear();
    } else if (const std::size_t address_end = line.find("*/"); current != nullptr && address_end < semicolon) {
      const std::size_t start = line.find_first_not_of(' ', address_end + 2);
      renumber_address_slot(current->emplace_back(text::trim(line.substr(start, semicolon - start))), slots);
    }
  }
  return functions;
}

Parts parts_of(std::string_view instruction) {
  const auto take_word = [&] {
    const std::string_view word = instruction.substr(0, instruction.find(' '));
    instruction.remove_prefix(std::min(instruction.find_first_not_of(' ', word.size()), instruction.size()));
    return word;
  };
  Parts parts;
  if (instruction.starts_with('@')) parts.guard = take_word();
  parts.opcode = take_word();
  parts.operands = instruction;
  return parts;
}

Mix mix_of(const Instructions& instructions) {
  std::map<std::string_view, int> counts;
  for (const std::string& instruction : instructions) ++counts[parts_of(instruction).operation()];
  Mix mix(counts.begin(), counts.end());
  std::ranges::stable_sort(mix, std::greater{}, &Mix::value_type::second);
  return mix;
}

}  // namespace wg::sass

#include "gpu/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <map>
#include <set>

#include "support/error.hpp"
#include "support/hash.hpp"

namespace wg::gpu {
namespace {

constexpr unsigned char entry_point_flag = 0x10;  // in a symbol's st_other
constexpr int reserved_shared_bytes = 1024;       // from sm_90 on, a linked kernel's section starts with these

/// The records of the .nv.info sections, as `cuobjdump -elf` names them.
enum class Attribute : std::uint8_t {
  none = 0,
  max_threads = 0x05,
  required_threads = 0x10,
  frame_size = 0x11,
  min_stack_size = 0x12,
  register_count = 0x2F,
  annotations = 0x55,
};
constexpr std::uint32_t spill_annotation = 1;

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw InputError("the cubin is cut short or damaged");
  return bytes.substr(offset, size);
}

template <class T>
T load(std::string_view bytes, std::uint64_t offset) {
  T value{};
  slice(bytes, offset, sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
  return value;
}

std::string_view name_at(std::string_view names, std::uint64_t offset) {
  const std::string_view rest = slice(names, offset, names.size() - offset);
  return rest.substr(0, rest.find('\0'));
}

/// A record is a format, an attribute and 16 bits, which in one format give the size of a payload.
template <class Take>
void for_each_record(std::string_view info, Take take) {
  constexpr std::uint8_t sized_format = 4;
  for (std::size_t at = 0; at < info.size();) {
    const std::size_t size = load<std::uint8_t>(info, at) == sized_format ? load<std::uint16_t>(info, at + 2) : 0;
    if (size > 0) take(load<Attribute>(info, at + 1), slice(info, at + 4, size));
    at += 4 + size;
  }
}

enum class Opcode : std::uint16_t { store_local = 0x387, no_operation = 0x918, branch = 0x947 };

Opcode opcode_at(std::string_view text, std::uint64_t offset) {
  return static_cast<Opcode>(load<std::uint16_t>(text, offset) & 0xFFF);
}

/// A function ends in a branch to itself, and is then padded with NOPs.
int count_instructions(std::string_view text) {
  std::size_t count = text.size() / instruction_bytes;
  const auto last_is = [&](Opcode opcode) {
    return count > 0 && opcode_at(text, (count - 1) * instruction_bytes) == opcode;
  };
  while (last_is(Opcode::no_operation)) --count;
  return static_cast<int>(last_is(Opcode::branch) ? count - 1 : count);
}

int count_spilled_bytes(std::string_view annotations, std::string_view text) {
  constexpr std::array bytes_by_width{1, 1, 2, 2, 4, 8, 16, 16};  // the width is in bits 73 to 75
  int bytes = 0;
  // Annotations of other kinds have other sizes.
  for (std::size_t at = 0; at + 8 <= annotations.size() && load<std::uint32_t>(annotations, at) == spill_annotation;
       at += 8) {
    const std::uint64_t offset = load<std::uint32_t>(annotations, at + 4);
    if (opcode_at(text, offset) == Opcode::store_local)
      bytes += bytes_by_width.at(load<std::uint8_t>(text, offset + 9) >> 1 & 7);
  }
  return bytes;
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes), header_(load<Elf64_Ehdr>(bytes, 0)) {
    if (!bytes.starts_with(ELFMAG) || header_.e_machine != EM_CUDA) throw InputError("it is no cubin");
    const auto section_header = [&](std::uint64_t index) {
      return load<Elf64_Shdr>(bytes, header_.e_shoff + index * sizeof(Elf64_Shdr));
    };
    const std::uint64_t count = header_.e_shnum != 0 ? header_.e_shnum : section_header(0).sh_size;
    const auto names = contents(section_header(header_.e_shstrndx));
    for (std::uint64_t index = 0; index < count; ++index) {
      const Elf64_Shdr section = section_header(index);
      sections_.emplace(name_at(names, section.sh_name), section);
    }
  }

  Cubin read() const {
    constexpr int abi_that_moved_the_architecture = 8;
    const int shift = header_.e_ident[EI_ABIVERSION] >= abi_that_moved_the_architecture ? 8 : 0;
    Cubin cubin{.architecture = static_cast<int>(header_.e_flags >> shift & 0xFF)};
    if (cubin.architecture < 70) throw InputError("the code is older than sm_70");
    const auto symbols = contents(".symtab"), names = contents(".strtab");
    for (std::uint32_t index = 0; index < symbols.size() / sizeof(Elf64_Sym); ++index) {
      const auto symbol = load<Elf64_Sym>(symbols, index * sizeof(Elf64_Sym));
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      const std::string name(name_at(names, symbol.st_name));
      if (!sections_.contains(".text." + name)) continue;  // it lies elsewhere, or within a kernel
      cubin.functions.push_back(
          {name, index, (symbol.st_other & entry_point_flag) != 0, code_of(name, cubin.architecture)});
    }
    add_registers_and_stacks(cubin.functions);
    add_callees(cubin.functions);
    return cubin;
  }

 private:
  std::string_view contents(const Elf64_Shdr& section) const {
    return slice(bytes_, section.sh_offset, section.sh_size);
  }
  std::string_view contents(const std::string& name) const {
    const auto found = sections_.find(name);
    return found == sections_.end() ? "" : contents(found->second);
  }

  Code code_of(const std::string& name, int architecture) const {
    const std::string_view text = contents(".text." + name);
    Code code{.constants = hash_of(contents(".nv.constant2." + name)), .instructions = count_instructions(text)};
    code.hash = hash_of(text.substr(0, std::size_t{instruction_bytes} * static_cast<unsigned>(code.instructions)),
                        code.constants);
    if (const auto shared = sections_.find(".nv.shared." + name); shared != sections_.end()) {
      const int reserved = architecture >= 90 && header_.e_type == ET_EXEC ? reserved_shared_bytes : 0;
      code.shared_bytes = std::max(0, static_cast<int>(shared->second.sh_size & 0xFFFFFFF) - reserved);
    }
    for_each_record(contents(".nv.info." + name), [&](Attribute attribute, std::string_view payload) {
      if (attribute == Attribute::annotations) code.spill_bytes += count_spilled_bytes(payload, text);
      if (attribute != Attribute::max_threads && attribute != Attribute::required_threads) return;
      const auto [x, y, z] = load<std::array<std::uint32_t, 3>>(payload, 0);
      code.max_threads = static_cast<int>(std::min(x * y * z, 1024U));
    });
    return code;
  }

  void add_registers_and_stacks(std::vector<CubinFunction>& functions) const {
    for_each_record(contents(".nv.info"), [&](Attribute attribute, std::string_view payload) {
      const bool is_stack = attribute == Attribute::frame_size || attribute == Attribute::min_stack_size;
      if (!is_stack && attribute != Attribute::register_count) return;
      const auto symbol = load<std::uint32_t>(payload, 0);
      const auto function = std::ranges::lower_bound(functions, symbol, {}, &CubinFunction::symbol);
      if (function == functions.end() || function->symbol != symbol) return;
      int& figure = is_stack ? function->code.stack_bytes : function->code.registers;
      figure = std::max(figure, load<std::int32_t>(payload, 4));  // a stack of unknown depth is -1
    });
  }

  /// A call through a pointer can reach any function, so a kernel that calls at all depends on them all.
  void add_callees(std::vector<CubinFunction>& functions) const {
    std::uint64_t callees = 0;  // a sum, so that their order does not count
    for (const CubinFunction& function : functions) callees += function.is_kernel ? 0 : function.code.hash;
    if (callees == 0) return;
    std::set<std::uint32_t> callers;
    const std::string_view calls = contents(".nv.callgraph");
    for (std::size_t at = 0; at < calls.size(); at += 8) callers.insert(load<std::uint32_t>(calls, at));
    for (CubinFunction& function : functions) {
      const bool may_call = calls.empty() || callers.contains(function.symbol);
      if (function.is_kernel && may_call) function.code.hash = hash_of(callees, function.code.hash);
    }
  }

  std::string_view bytes_;
  Elf64_Ehdr header_;
  std::map<std::string_view, Elf64_Shdr> sections_;
};

}  // namespace

Cubin read_cubin(std::string_view bytes) { return Reader(bytes).read(); }

std::string demangled(std::string_view name) {
  const std::string whole(name);
  return name.starts_with("_Z") ? boost::core::demangle(whole.c_str()) : whole;
}

}  // namespace wg::gpu

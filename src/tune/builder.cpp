#include "tune/builder.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "driver/parallel.hpp"
#include "support/clock.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace wg::tune {
namespace {

namespace fs = std::filesystem;

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string fill_in(std::string_view command, const results::Labels& macros, const std::string& output) {
  results::Labels blanks{{"{output}", shell_word(output)}};
  std::vector<std::string> defines;
  for (const auto& [name, value] : macros) {
    defines.push_back(shell_word(text::format("-D{}={}", name, value)));
    blanks.push_back({"{" + name + "}", shell_word(value)});
  }
  blanks.push_back({"{defines}", text::join(defines, " ")});
  std::string filled;
  while (!command.empty()) {
    const auto blank =
        std::ranges::find_if(blanks, [&](const results::Label& each) { return command.starts_with(each.name); });
    filled += blank == blanks.end() ? command.substr(0, 1) : blank->value;
    command.remove_prefix(blank == blanks.end() ? 1 : blank->name.size());
  }
  return filled;
}

/// nvcc leaves the names of its temporary files in the symbol table, so of a program only what is loaded counts.
std::uint64_t hash_of_file(const std::string& path) {
  const std::string bytes = read_file(path);
  Elf64_Ehdr header{};
  if (bytes.starts_with(ELFMAG) && bytes.size() > sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  const bool has_sections = header.e_shnum > 0 && header.e_shoff < bytes.size() &&
                            header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr) <= bytes.size();
  if (!has_sections || header.e_type == ET_REL || header.e_machine == EM_CUDA) return hash_of(bytes);
  std::uint64_t hash = 0;
  for (std::size_t index = 0; index < header.e_shnum; ++index) {
    Elf64_Shdr section{};
    std::memcpy(&section, &bytes[header.e_shoff + index * sizeof section], sizeof section);
    if ((section.sh_flags & SHF_ALLOC) == 0 || section.sh_type == SHT_NOTE) continue;  // a note holds the build's id
    hash = hash_of(section.sh_size, hash);
    if (section.sh_type != SHT_NOBITS && section.sh_offset < bytes.size())
      hash = hash_of(std::string_view(bytes).substr(section.sh_offset, section.sh_size), hash);
  }
  return hash;
}

/// A program may load what was built beside it.
std::uint64_t hash_of_folder(const fs::path& folder) {
  std::uint64_t sum = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      sum += hash_of(entry.path().lexically_relative(folder).string(), hash_of_file(entry.path()));
  }
  return sum;
}

/// The first line that speaks of an error, or else the last.
std::string gist_of(std::string_view log) {
  const auto lines = text::split(text::trim(log), '\n');
  const auto error = std::ranges::find_if(
      lines, [](std::string_view line) { return text::lower_case(line).find("error") != std::string::npos; });
  return std::string(text::trim(error != lines.end() ? *error : lines.back()).substr(0, 300));
}

Build outcome_of(const fs::path& folder, const driver::Exit& exit) {
  if (!exit.succeeded()) {
    const std::string gist = gist_of(read_file(folder.string() + ".log"));
    return {.fault = "the build " + (gist.empty() ? exit.describe() : "failed: " + gist)};
  }
  if (!fs::is_regular_file(folder / "program")) return {.fault = "the build made no file at {output}"};
  return {.program = {.arguments = {folder / "program"}}, .contents = hash_of_folder(folder)};
}

}  // namespace

Builder::Builder(Source source, const std::vector<Parameter>& macros) : source_(std::move(source)) {
  if (source_.command.empty()) {
    Build& only = builds_[{}] = {.program = driver::named_program(source_.program)};
    if (fs::is_regular_file(only.program.name())) only.contents = hash_of_file(only.program.name());
    return;
  }
  const auto holds = [&](const std::string& name) {
    return source_.command.find("{" + name + "}") != std::string::npos;
  };
  if (!holds("output")) throw InputError("--build: the command must write its program to {output}");
  for (const Parameter& macro : macros) {
    if (holds("defines") || holds(macro.name)) continue;
    throw InputError(text::format("--build: the command has neither {{defines}} nor {{{0}}}, so {0} would not reach it",
                                  macro.name));
  }
}

void Builder::build(const std::vector<results::Labels>& choices) {
  std::vector<driver::Program> commands;
  std::vector<std::pair<Build*, fs::path>> targets;
  for (const results::Labels& macros : choices) {
    const auto [entry, is_new] = builds_.try_emplace(macros);
    if (!is_new) continue;
    const fs::path folder = folder_.path() / std::to_string(builds_.size());
    fs::create_directory(folder);
    targets.emplace_back(&entry->second, folder);
    // The output goes to a file, since a compiler's server that outlives the build would hold a pipe open.
    commands.push_back({.arguments = {"sh", "-c", R"((sh -c "$1" >"$2" 2>&1); exit $?)", "sh",
                                      fill_in(source_.command, macros, folder / "program"), folder.string() + ".log"}});
  }
  const double start = now();
  driver::run_in_parallel(commands, source_.jobs, [&](std::size_t index, const driver::Finished& finished) {
    *targets[index].first = outcome_of(targets[index].second, finished.exit);
  });
  seconds_ += now() - start;
}

}  // namespace wg::tune

// What commands print on standard output.
#pragma once

#include <array>
#include <string_view>

#include "cli/command.hpp"
#include "report/table.hpp"
#include "results/model.hpp"

namespace wg::cli {

enum class Format { terminal, markdown, json, csv };
constexpr auto names_of(Format /*tag*/) { return std::array{"terminal", "markdown", "json", "csv"}; }

/// Throws InputError if the text cannot be written, as on a full disk.
void print(std::string_view text);

/// A page in Markdown, or for the terminal: coloured if standard output is one and NO_COLOR is unset.
report::Page new_page(bool markdown);

struct RunOutput {
  Format format = Format::terminal;
  bool details = false;
};

void add_options(Command& command, RunOutput& output);
void print_run(const results::Run& run, const RunOutput& output);

}  // namespace wg::cli

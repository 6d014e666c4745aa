// Each command is defined in the file of its name, and listed in main.cpp.
#pragma once

#include "cli/command.hpp"

namespace wg::cli {

void define_run(Command command);
void define_doctor(Command command);
void define_show(Command command);
void define_merge(Command command);
void define_compare(Command command);
void define_ab(Command command);
void define_baseline(Command command);
void define_gate(Command command);
void define_reference(Command command);
void define_report(Command command);
void define_history(Command command);
void define_sass(Command command);
void define_tune(Command command);

}  // namespace wg::cli

// A history and its changes, for people and for programs to read.
#pragma once

#include <string>

#include "history/changes.hpp"
#include "report/table.hpp"

namespace wg::history {

/// The latest runs, then a line for each trend. `all_rows` lifts the limit on both.
void describe_trends(report::Page& page, const History& history, const Findings& findings, bool all_rows);
void describe_changes(report::Page& page, const History& history, const Findings& findings, bool all_rows);

/// The runs, every trend's figures and levels, and the changes. The HTML report is drawn from this too.
std::string trends_json(const History& history, const Findings& findings);
/// A row for each step.
std::string changes_json(const History& history, const Findings& findings);

/// A row for each point.
report::Table trends_table(const History& history);
report::Table changes_table(const History& history, const Findings& findings);

}  // namespace wg::history

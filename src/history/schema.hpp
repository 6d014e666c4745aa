// The tables of a history file, and the check that a file has them.
#pragma once

#include "history/sqlite.hpp"

namespace wg::history {

/// Starts the one transaction in which a writer does all its work, and gives an empty file its tables.
void begin_writing(Database& database);

/// Starts a transaction. False for a file that has no tables yet.
bool begin_reading(Database& database);

}  // namespace wg::history

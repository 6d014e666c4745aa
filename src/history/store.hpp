// The history file: one SQLite database. docs/history.md lists its tables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/commits.hpp"
#include "history/model.hpp"

namespace wg::history {

/// A run, reduced to what a history keeps of it.
struct Entry {
  std::string source;  // the file, for messages
  std::string digest;  // of the whole run
  std::string commit, date, tool;
  std::optional<Commit> known_commit;
  verdict::Side side;
  std::vector<std::uint64_t> codes;  // one for each case of `side`

  static Entry of(const results::Run& run, std::string source, std::optional<Commit> known_commit);
};

struct Added {
  std::int64_t number = 0;
  bool is_new = false;
};

/// Stores all the entries or none, and creates the file if need be. Waits for other writers.
std::vector<Added> add(const std::string& path, const std::vector<Entry>& entries);

/// Removes all these runs, or none if one of them is not there.
void remove(const std::string& path, const std::vector<int>& numbers);

struct Filter {
  std::vector<std::string> cases;  // patterns, as for CaseName::matches
  std::string device;              // part of the model's name
};

/// Throws InputError if the file is absent, damaged or no history.
History load(const std::string& path, const Filter& filter = {});

/// Does a regular file with this name start as an SQLite database does?
bool is_database(const std::string& path);

}  // namespace wg::history

// What the git repository of the working folder knows of a commit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace wg::history {

struct Commit {
  std::string id;  // abbreviated as in a results file
  std::string subject;
  std::int64_t time = 0;   // of committing, in seconds since 1970
  std::int64_t depth = 0;  // its ancestors, which orders the commits that a rebase made within one second
};

/// `revision` may end in "-dirty". Absent where git, the repository or the commit is.
std::optional<Commit> find_commit(const std::string& revision);

}  // namespace wg::history

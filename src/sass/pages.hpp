// What `sass` prints.
#pragma once

#include "report/table.hpp"
#include "sass/changes.hpp"

namespace wg::sass {

struct Profile {
  const Function* function = nullptr;
  Mix mix;
  int threads = 0;  // the block that `occupancy` is for
  std::optional<double> occupancy;
};

/// Occupancy is for blocks of `threads`, or else of the launch bounds, or else of 256.
std::vector<Profile> profiles_of(const Binary& binary, std::optional<int> threads);

report::Table table_of(const std::vector<Profile>& profiles);
std::string to_json(const std::vector<Profile>& profiles);

report::Table table_of(const std::vector<Change>& changes);
std::string to_json(const std::vector<Change>& changes, const std::vector<std::string>& unmet);
/// Unless it is `full`, identical functions are only counted, and diffs are cut short.
std::string describe(const report::Page& blank, const std::vector<Change>& changes,
                     const std::vector<std::string>& unmet, bool full, bool markdown);

}  // namespace wg::sass

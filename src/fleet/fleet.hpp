// Gets each unit of some work done exactly once, by tasks that may be lost, for a command that may be killed.
#pragma once

#include "fleet/pool.hpp"
#include "fleet/task.hpp"
#include "support/files.hpp"

namespace wg::fleet {

inline constexpr const char* default_root = ".warpgauge-work";

struct Work {
  std::string kind;
  std::string order;
  std::vector<std::string> files;  // the programs: results from before one changed are not resumed
  std::vector<std::string> units;
};

struct Harvest {
  /// Each unit that is done stands in one `done`. A payload may hold more, which must be ignored.
  std::vector<Output> outputs;
  std::map<std::string, std::string> undone;  // with the reason
  bool interrupted = false;
};

class Fleet {
 public:
  static constexpr int most_tries = 3;
  using Observe = std::function<void(const Harvest& so_far)>;

  /// With `resume`, it takes over what the same command left in `root`, running tasks included.
  Fleet(std::unique_ptr<Pool> pool, const std::filesystem::path& root, Costs costs, bool resume);

  std::size_t slots() const { return pool_->slots(); }

  /// Ctrl-C stops the tasks and returns what is done. Throws InputError.
  Harvest share_out(const Work& work, const Observe& observe);

  /// Removes the work folders, once the command's results are safe. They stay if anything was left undone.
  void finish();

 private:
  std::filesystem::path claim_folder(const Work& work);

  std::unique_ptr<Pool> pool_;
  std::filesystem::path root_;
  Costs costs_;
  bool resume_;
  std::vector<std::pair<std::filesystem::path, Descriptor>> folders_;  // each with the lock on it
  bool all_done_ = true;
};

}  // namespace wg::fleet

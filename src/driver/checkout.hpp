// A git revision, built outside the user's tree.
#pragma once

#include <filesystem>
#include <string>

#include "driver/process.hpp"
#include "support/temporary_folder.hpp"

namespace wg::driver {

/// A temporary worktree of the repository that holds the working folder. Every member throws InputError.
class Checkout {
 public:
  explicit Checkout(std::string revision);
  Checkout(Checkout&&) = delete;
  ~Checkout();

  /// Runs a shell command that the user typed, in the worktree's counterpart of the working folder.
  void build(const std::string& command) const;

  /// `path` starts from that folder too.
  Program program(const std::string& path) const;

 private:
  std::string revision_;
  TemporaryFolder temporary_;
  std::filesystem::path root_;
  std::filesystem::path folder_;
};

}  // namespace wg::driver

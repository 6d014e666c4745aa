#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/error.hpp"
#include "support/files.hpp"

namespace wg {

/// A new private folder, which goes with this object.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string pattern = std::filesystem::absolute(std::filesystem::temp_directory_path() / "warpgauge-XXXXXX");
    if (::mkdtemp(pattern.data()) == nullptr) throw InputError("cannot make " + pattern + ": " + last_system_error());
    path_ = pattern;
  }
  TemporaryFolder(TemporaryFolder&&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace wg

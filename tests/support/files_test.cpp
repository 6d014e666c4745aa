#include "support/files.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "support/error.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;

TEST(Files, ReplacingThroughALinkKeepsTheLinkAndThePermissions) {
  const fs::path folder = fs::path(testing::TempDir()) / ("warpgauge-files-" + std::to_string(::getpid()));
  fs::create_directories(folder);
  replace_file(folder / "real", "old");
  fs::permissions(folder / "real", fs::perms::owner_all);
  fs::create_symlink("real", folder / "link");
  replace_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::remove_all(folder), 3);
}

TEST(Files, AFullDiskAndAFolderAreErrors) {
  EXPECT_THROW(replace_file("/dev/full", "x"), InputError);
  EXPECT_THROW(read_file("/"), InputError);
}

}  // namespace
}  // namespace wg

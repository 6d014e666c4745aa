#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "support/error.hpp"
#include "support/huge_pages.hpp"
#include "support/text.hpp"

namespace wg {
namespace {

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (file && !bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
  return static_cast<bool>(file);
}

InputError file_error(std::string_view action, const std::string& path) {
  return InputError(text::format("cannot {} {}: {}", action, path, last_system_error()));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool read_some(const Descriptor& source, std::string& bytes) {
  std::array<char, 1 << 16> chunk;
  const ssize_t count = ::read(source.number(), chunk.data(), chunk.size());
  if (count > 0) bytes.append(chunk.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

std::string last_system_error() { return std::generic_category().message(errno); }

std::string read_file(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat info{};
  if (!file || ::fstat(file.number(), &info) != 0) throw file_error("read", path);

  constexpr std::size_t slack = 1 << 16;  // a pipe has no size
  std::string bytes;
  std::size_t filled = 0;
  for (auto expected = static_cast<std::size_t>(info.st_size);; expected = std::max(expected, filled)) {
    if (expected > max_file_bytes) {
      throw InputError(text::format("{} is larger than the limit of {} GiB", path, max_file_bytes >> 30));
    }
    if (bytes.empty()) {
      bytes.reserve(expected + slack);
      prefer_huge_pages(bytes.data(), expected);
    }
    if (filled == bytes.size()) bytes.resize(expected + slack);
    const ssize_t count = ::read(file.number(), &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw file_error("read", path);
    filled += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  bytes.resize(filled);
  return bytes;
}

bool can_replace(const std::string& path) {
  struct stat info{};
  return ::stat(path.c_str(), &info) != 0 || S_ISREG(info.st_mode);
}

void require_writable(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    throw InputError(text::format("cannot write {}: it is a folder", path));
  const std::string place = can_replace(path) ? (std::filesystem::path(path).parent_path() / ".").string() : path;
  if (::access(place.c_str(), W_OK) != 0) throw file_error("write", path);
}

void replace_file(const std::string& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!can_replace(path)) {
    if (!write_all(Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC)), bytes)) throw file_error("write", path);
    return;
  }
  const std::string target = exists ? std::filesystem::canonical(path).string() : path;  // keeps a link a link
  const std::string draft = text::format("{}.{}.tmp", target, ::getpid());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
  if (file && exists) ::fchmod(file.number(), old.st_mode);
  if (!write_all(file, bytes) || ::fsync(file.number()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    errno = cause;
    throw file_error("write", path);
  }
}

}  // namespace wg

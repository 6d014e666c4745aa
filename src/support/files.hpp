#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace wg {

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Appends what can be read now, waiting if that is nothing. False at the end of the stream.
bool read_some(const Descriptor& source, std::string& bytes);

/// What errno says, in words.
std::string last_system_error();

inline constexpr std::uint64_t max_file_bytes = std::uint64_t{2} << 30;

/// The bytes of a file or pipe. Throws InputError, also for more than max_file_bytes.
std::string read_file(const std::string& path);

/// Throws the InputError that replace_file would, before there is work to lose.
void require_writable(const std::string& path);

/// False for a device or pipe, in which what is written adds up.
bool can_replace(const std::string& path);

/// Gives `path` these bytes or leaves it as it was, whatever interrupts. Throws InputError.
void replace_file(const std::string& path, std::string_view bytes);

}  // namespace wg

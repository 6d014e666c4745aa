#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wg::import {

inline constexpr std::size_t max_columns = 16'384;

using Cells = std::vector<std::string_view>;
/// The place of a column that a table may lack.
using ColumnIndex = std::optional<std::size_t>;

/// `text` in lower case without spaces and punctuation, so that "Kernel Name" and "kernel_name" are one.
std::string key_of(std::string_view text);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

struct Column {
  explicit Column(std::string_view text);

  std::string title;    // "Total Time (ns)"
  std::string name;     // "Total Time"
  std::string bracket;  // "ns"
  std::string key;      // "totaltime"

  bool operator==(const Column&) const = default;
};

class Header : public std::vector<Column> {
 public:
  Header() = default;
  /// Leaves out the untitled columns at the end.
  explicit Header(std::span<const std::string_view> titles);

  /// The first column with the earliest of `keys` that occurs.
  ColumnIndex find(std::initializer_list<std::string_view> keys) const;
  /// "a, b, c", for messages.
  std::string titles() const;
};

}  // namespace wg::import

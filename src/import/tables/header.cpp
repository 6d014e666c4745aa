#include "import/tables/header.hpp"

#include <algorithm>

#include "import/numeral.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

/// Where the brackets that end `title` open.
std::optional<std::size_t> opening_bracket(std::string_view title) {
  if (!title.ends_with(')') && !title.ends_with(']')) return std::nullopt;
  int depth = 0;
  for (std::size_t at = title.size(); at-- > 0;) {
    if (title[at] == ')' || title[at] == ']') ++depth;
    if ((title[at] == '(' || title[at] == '[') && --depth == 0) return at;
  }
  return std::nullopt;
}

}  // namespace

std::string key_of(std::string_view text) {
  std::string key = text::lower_case(text);
  std::erase_if(key,
                [](char c) { return static_cast<unsigned char>(c) < 0x80 && !is_digit(c) && (c < 'a' || c > 'z'); });
  return key;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

Column::Column(std::string_view text) : title(text), name(text) {
  if (const auto opening = opening_bracket(text)) {
    name = text::trim(text.substr(0, *opening));
    bracket = text::trim(text.substr(*opening + 1, text.size() - *opening - 2));
  }
  key = key_of(name);
}

Header::Header(std::span<const std::string_view> titles) {
  while (!titles.empty() && titles.back().empty()) titles = titles.first(titles.size() - 1);
  reserve(titles.size());
  // NumPy writes its header as a comment.
  for (const std::string_view title : titles) emplace_back(title.substr(empty() && title.starts_with("# ") ? 2 : 0));
}

ColumnIndex Header::find(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    const auto found = std::ranges::find(*this, key, &Column::key);
    if (found != end()) return static_cast<std::size_t>(found - begin());
  }
  return std::nullopt;
}

std::string Header::titles() const {
  constexpr std::size_t enough = 400;
  std::string list;
  for (const Column& column : *this) {
    if (list.size() > enough) return list + ", ...";
    if (!column.title.empty()) list.append(list.empty() ? "" : ", ").append(column.title, 0, enough);
  }
  return list;
}

}  // namespace wg::import

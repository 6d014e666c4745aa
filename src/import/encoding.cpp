#include "import/encoding.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::import {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's stream concept
struct Output {
  using Ch = char;
  std::string text;
  void Put(char c) { text.push_back(c); }
};
// NOLINTEND(readability-identifier-naming)

template <class Encoding>
std::string transcode(std::string& bytes) {
  constexpr std::size_t unit = sizeof(typename Encoding::Ch);
  if (bytes.size() % unit != 0) throw InputError("the file is cut short inside a character, or is not text");
  bytes.append(unit, '\0');  // the stream reads one unit ahead
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::EncodedInputStream<Encoding, rapidjson::MemoryStream> input(memory);
  Output output;
  output.text.reserve(bytes.size() / unit);
  while (memory.Tell() < bytes.size()) {
    if (!rapidjson::Transcoder<Encoding, rapidjson::UTF8<>>::Transcode(input, output)) {
      throw InputError(text::format("line {}: not valid UTF-{}", 1 + std::ranges::count(output.text, '\n'), 8 * unit));
    }
  }
  return std::move(output.text);
}

/// The length of the sequence that starts `text`, and the character that replaces it, or NUL for none.
std::pair<std::size_t, char> plain_form(std::string_view text) {
  if (text.starts_with("\u00A0")) return {2, ' '};
  if (text.starts_with("\x1b[")) {
    const std::size_t end = text.find_first_not_of("0123456789;", 2);
    if (end != std::string_view::npos && text[end] == 'm') return {end + 1, '\0'};
  }
  if (text.size() >= 3 && text.starts_with("\xEF\xBC")) {  // U+FF01 and on mirror ASCII from '!'
    const auto plain = static_cast<char>(static_cast<unsigned char>(text[2]) - 0x81 + '!');
    if (std::string_view("0123456789.()[]").find(plain) != std::string_view::npos) return {3, plain};
  }
  if (text.starts_with("\uFEFF")) return {3, '\0'};  // where files were joined
  return {0, '\0'};
}

}  // namespace

void plain_typography(std::string& text) {
  constexpr std::string_view leads = "\xC2\x1b\xEF";
  if (std::ranges::none_of(leads, [&](char lead) { return text.find(lead) != std::string::npos; })) return;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size();) {
    const bool may_change = text[at] == leads[0] || text[at] == leads[1] || text[at] == leads[2];
    const auto [length, plain] =
        may_change ? plain_form(std::string_view(text).substr(at)) : std::pair<std::size_t, char>();
    if (length == 0 || plain != '\0') text[kept++] = length == 0 ? text[at] : plain;
    at += std::max<std::size_t>(length, 1);
  }
  text.resize(kept);
}

std::string to_utf8(std::string bytes) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  const rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> detector(memory);
  switch (detector.GetType()) {
    case rapidjson::kUTF16LE: return transcode<rapidjson::UTF16LE<char16_t>>(bytes);
    case rapidjson::kUTF16BE: return transcode<rapidjson::UTF16BE<char16_t>>(bytes);
    case rapidjson::kUTF32LE: return transcode<rapidjson::UTF32LE<unsigned>>(bytes);
    case rapidjson::kUTF32BE: return transcode<rapidjson::UTF32BE<unsigned>>(bytes);
    case rapidjson::kUTF8: break;
  }
  if (detector.HasBOM()) bytes.erase(0, 3);
  return bytes;
}

}  // namespace wg::import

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

}  // namespace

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

#include "support/json_writer.hpp"

#include <rapidjson/writer.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace wg::json {
namespace {

/// RapidJSON's output stream. It can hold back a line break until the comma before the next value is out.
struct LinedStream {
  using Ch = char;
  std::string text;
  int next_indent = -1;  // negative: no break is due

  void Put(char c) {  // NOLINT(readability-identifier-naming)
    if (next_indent >= 0 && c != ',') {
      text.append(1, '\n').append(2 * static_cast<std::size_t>(std::exchange(next_indent, -1)), ' ');
    }
    text.push_back(c);
  }
  static void Flush() {}  // NOLINT(readability-identifier-naming)
};

template <class Number>
Writer& write_shortest(Writer& writer, Number value) {
  if (!std::isfinite(value)) return writer.null();
  std::array<char, 32> digits{};
  return writer.spelt_number({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

}  // namespace

struct Writer::State {
  int lined_depth = 0;
  int depth = 0;
  bool after_key = false;
  bool just_opened = false;
  LinedStream stream;
  rapidjson::Writer<LinedStream> writer{stream};

  bool lined() const { return depth > 0 && depth <= lined_depth; }

  rapidjson::Writer<LinedStream>& start_value() {
    if (lined() && !after_key) stream.next_indent = depth;
    after_key = just_opened = false;
    return writer;
  }
  void opened() {
    ++depth;
    just_opened = true;
  }
  rapidjson::Writer<LinedStream>& closing() {
    if (lined() && !just_opened) stream.next_indent = depth - 1;
    just_opened = false;
    --depth;
    return writer;
  }
};

Writer::Writer(int lined_depth) : state_(std::make_unique<State>()) { state_->lined_depth = lined_depth; }
Writer::~Writer() = default;

Writer& Writer::begin_object() {
  state_->start_value().StartObject();
  state_->opened();
  return *this;
}

Writer& Writer::end_object() {
  state_->closing().EndObject();
  return *this;
}

Writer& Writer::begin_array() {
  state_->start_value().StartArray();
  state_->opened();
  return *this;
}

Writer& Writer::end_array() {
  state_->closing().EndArray();
  return *this;
}

Writer& Writer::key(std::string_view name) {
  string(name);
  state_->after_key = true;
  return *this;
}

Writer& Writer::null() {
  state_->start_value().Null();
  return *this;
}

Writer& Writer::boolean(bool value) {
  state_->start_value().Bool(value);
  return *this;
}

Writer& Writer::integer(std::int64_t value) {
  state_->start_value().Int64(value);
  return *this;
}

Writer& Writer::number(double value) { return write_shortest(*this, value); }
Writer& Writer::number(float value) { return write_shortest(*this, value); }

Writer& Writer::spelt_number(std::string_view spelling) {
  state_->start_value().RawValue(&spelling.front(), 1, rapidjson::kNumberType);
  state_->stream.text.append(spelling.substr(1));
  return *this;
}

Writer& Writer::string(std::string_view value) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(value, is_plain)) {  // RapidJSON would put it a byte at a time
    state_->start_value().RawValue("\"", 1, rapidjson::kStringType);
    state_->stream.text.append(value) += '"';
    return *this;
  }
  const std::string valid = text::valid_utf8(value);
  state_->start_value().String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
  return *this;
}

std::string Writer::finish() {
  state_->stream.text += '\n';
  return std::move(state_->stream.text);
}

}  // namespace wg::json

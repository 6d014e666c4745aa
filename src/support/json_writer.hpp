#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace wg::json {

/// Writes valid JSON from any bytes: NaN and infinity become null, and bad UTF-8 becomes U+FFFD.
class Writer {
 public:
  /// Values nested up to `lined_depth` deep each get a line of their own. With 0, all is on one line.
  explicit Writer(int lined_depth = 0);
  ~Writer();

  Writer& begin_object();
  Writer& end_object();
  Writer& begin_array();
  Writer& end_array();
  Writer& key(std::string_view name);
  Writer& null();
  Writer& boolean(bool value);
  Writer& integer(std::int64_t value);
  Writer& number(double value);
  Writer& number(float value);
  /// A number exactly as another JSON file spelt it.
  Writer& spelt_number(std::string_view spelling);
  Writer& string(std::string_view value);

  /// The text, with a final newline.
  std::string finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wg::json

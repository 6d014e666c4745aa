// Reads and writes a struct as JSON from one list of its fields. Beside the struct, define
//
//   void fields(Is<Point> auto& point, auto& field) { field("x", point.x); field("note", point.note, optional_key); }
//
// A key must be present unless it is marked `optional_key` or holds a std::optional. Those are left out while empty.
#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/enum_names.hpp"
#include "support/json_reader.hpp"
#include "support/json_writer.hpp"

namespace wg::json {

template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

inline constexpr bool optional_key = true;

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
bool is_empty(const T& value) {
  if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else if constexpr (std::is_class_v<T> && !is_optional<T>) {
    return false;
  } else {
    return !static_cast<bool>(value);
  }
}

template <class T>
void write(Writer& out, const T& value);
template <class T>
void read(Value in, T& value);

/// Writes a struct's fields into an object that is already open.
template <class T>
void write_fields(Writer& out, const T& value) {
  auto field = [&]<class Field>(std::string_view key, const Field& member, bool optional = is_optional<Field>) {
    if (!optional || !is_empty(member)) write(out.key(key), member);
  };
  fields(value, field);
}

template <class T>
void read_fields(Value in, T& value) {
  auto field = [&]<class Field>(std::string_view key, Field& member, bool optional = is_optional<Field>) {
    if (!optional) return read(in[key], member);
    if (const auto found = in.find(key)) read(*found, member);
  };
  fields(value, field);
}

template <class T>
void write(Writer& out, const T& value) {
  if constexpr (requires { write_json(out, value); }) {
    write_json(out, value);
  } else if constexpr (std::same_as<T, bool>) {
    out.boolean(value);
  } else if constexpr (std::integral<T>) {
    out.integer(static_cast<std::int64_t>(value));
  } else if constexpr (std::floating_point<T>) {
    out.number(value);
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    out.string(value);
  } else if constexpr (NamedEnum<T>) {
    out.string(name(value));
  } else if constexpr (is_optional<T>) {
    value ? write(out, *value) : void(out.null());
  } else if constexpr (requires { value.begin(); }) {
    out.begin_array();
    for (const auto& element : value) write(out, element);
    out.end_array();
  } else {
    write_fields(out.begin_object(), value);
    out.end_object();
  }
}

template <class T>
void read(Value in, T& value) {
  if constexpr (requires { read_json(in, value); }) {
    read_json(in, value);
  } else if constexpr (std::same_as<T, bool>) {
    value = in.boolean();
  } else if constexpr (std::integral<T>) {
    const std::int64_t number = in.integer();
    if (!std::in_range<T>(number)) in.fail("the number is out of range");
    value = static_cast<T>(number);
  } else if constexpr (std::floating_point<T>) {
    value = static_cast<T>(in.number());
    if (!std::isfinite(value)) in.fail("the number is not finite");
  } else if constexpr (std::same_as<T, std::string>) {
    value = in.string();
  } else if constexpr (NamedEnum<T>) {
    const auto named = from_name<T>(in.string());
    if (!named) in.fail("expected one of: " + all_names<T>());
    value = *named;
  } else if constexpr (is_optional<T>) {
    read(in, value.emplace());
  } else if constexpr (requires { value.emplace_back(); }) {
    value.clear();
    value.reserve(in.size());
    for (const Value element : in.elements()) read(element, value.emplace_back());
  } else {
    read_fields(in, value);
  }
}

template <class T>
std::string to_text(const T& value, int lined_depth = 0) {
  Writer out(lined_depth);
  write(out, value);
  return out.finish();
}

template <class T>
T from_text(std::string text) {
  T value;
  read(Document(std::move(text)).root(), value);
  return value;
}

}  // namespace wg::json

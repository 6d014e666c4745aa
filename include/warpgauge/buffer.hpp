#pragma once

#include <cstddef>
#include <span>
#include <warpgauge/element.hpp>

namespace wg {

/// How an input's values are drawn. The default is any bits for integers, and uniform(-1, 1) for floating point.
struct Distribution {
  enum class Shape { by_type, uniform, normal };
  Shape shape = Shape::by_type;
  double location = 0;
  double scale = 0;
};

/// From `low` up to but not including `high`, before rounding to the element type.
constexpr Distribution uniform(double low, double high) { return {Distribution::Shape::uniform, low, high - low}; }
constexpr Distribution normal(double mean, double sd) { return {Distribution::Shape::normal, mean, sd}; }
constexpr Distribution constant(double value) { return uniform(value, value); }

/// An output element may be off by `absolute + relative * (|expected| + the mean of |expected| over the buffer)`.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

namespace detail {

struct Storage;
const void* host_copy(Storage& storage);
void set_tolerance(Storage& storage, Tolerance tolerance);

}  // namespace detail

/// Memory that lasts for one round. Capture it by value; it converts to a pointer.
template <class T>
class Buffer {
 public:
  Buffer(detail::Storage& storage, T* data, std::size_t size) : storage_(&storage), data_(data), size_(size) {}

  T* data() const { return data_; }
  operator T*() const { return data_; }
  std::size_t size() const { return size_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }

  /// The present contents, copied to the host. For `expect` and `prepare` functions.
  std::span<const T> host() const { return {static_cast<const T*>(detail::host_copy(*storage_)), size_}; }

  /// Replaces the element type's default tolerance.
  Buffer within(Tolerance tolerance) const {
    detail::set_tolerance(*storage_, tolerance);
    return *this;
  }

 private:
  friend class Case;

  detail::Storage* storage_;
  T* data_;
  std::size_t size_;
};

}  // namespace wg

/// So a Buffer also converts to a std::span.
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<wg::Buffer<T>> = true;

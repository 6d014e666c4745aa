// The types that Warpgauge can fill with random values, compare within a tolerance, and name on a type axis.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own declarations
struct __half;
struct __nv_bfloat16;
struct CUstream_st;
using cudaStream_t = CUstream_st*;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace wg {

/// `other` is handled as raw bytes.
enum class Element { u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64, other };

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) {
    constexpr int log2_size = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T) / 2);
    return static_cast<Element>(2 * log2_size + (std::is_signed_v<T> ? 1 : 0));
  }
  if (std::is_same_v<T, __half>) return Element::f16;
  if (std::is_same_v<T, __nv_bfloat16>) return Element::bf16;
  if (std::is_same_v<T, float>) return Element::f32;
  if (std::is_same_v<T, double>) return Element::f64;
  return Element::other;
}

namespace detail {

/// "I8" or "F32"; for `other`, the T that a compiler's `signature` of type_name<T>() shows.
std::string_view type_name(Element element, std::string_view signature);

}  // namespace detail

/// A type's value on a type axis. Specialize it to choose another.
template <class T>
std::string_view type_name() {
  return detail::type_name(element_of<T>(), __PRETTY_FUNCTION__);
}

}  // namespace wg

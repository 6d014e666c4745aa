// One pass over a buffer's elements, written once for the host and the GPU: filling, summing and comparing.
#pragma once

#include <cmath>
#include <cstring>
#include <warpgauge/buffer.hpp>

#ifdef __CUDACC__
#define WARPGAUGE_ANYWHERE __host__ __device__ inline
#else
#define WARPGAUGE_ANYWHERE inline
#endif

namespace wg::gpu {

struct Scan {
  enum class Kind {
    fill,       // draws `data` from `distribution`
    checksum,   // of `data`
    magnitude,  // sums |data| over the elements that are finite and not poison
    compare,    // counts where `data` differs from `other` by more than `tolerance`
    unwritten,  // counts where `data` holds `poison` and `other` holds `other_poison`
  };
  Kind kind = Kind::checksum;
  Element element = Element::u8;  // not `other`
  std::uint64_t count = 0;
  void* data = nullptr;
  const void* other = nullptr;

  Distribution distribution;
  std::uint64_t seed = 0;
  Tolerance tolerance;
  std::uint8_t poison = 0, other_poison = 0;  // repeated in every byte
};

/// The types are those of CUDA's atomics.
struct Tally {
  unsigned long long count = 0;
  unsigned long long poisoned = 0;  // of those counted
  unsigned long long first = ~0ULL;
  unsigned long long checksum = 0;
  double sum = 0;
};

WARPGAUGE_ANYWHERE bool is_integer(Element element) { return element <= Element::i64; }
WARPGAUGE_ANYWHERE bool is_signed_integer(Element element) { return is_integer(element) && int(element) % 2 == 1; }

WARPGAUGE_ANYWHERE unsigned size_of(Element element) {
  if (is_integer(element)) return 1U << (unsigned(element) / 2);
  if (element == Element::f64) return 8;
  return element == Element::f32 ? 4 : 2;
}

/// SplitMix64's finalizer.
WARPGAUGE_ANYWHERE std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

template <class To, class From>
WARPGAUGE_ANYWHERE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

WARPGAUGE_ANYWHERE std::uint64_t load_bits(const void* data, unsigned size, std::uint64_t index) {
  switch (size) {
    case 1: return static_cast<const std::uint8_t*>(data)[index];
    case 2: return static_cast<const std::uint16_t*>(data)[index];
    case 4: return static_cast<const std::uint32_t*>(data)[index];
    default: return static_cast<const std::uint64_t*>(data)[index];
  }
}

WARPGAUGE_ANYWHERE void store_bits(void* data, unsigned size, std::uint64_t index, std::uint64_t bits) {
  switch (size) {
    case 1: static_cast<std::uint8_t*>(data)[index] = std::uint8_t(bits); break;
    case 2: static_cast<std::uint16_t*>(data)[index] = std::uint16_t(bits); break;
    case 4: static_cast<std::uint32_t*>(data)[index] = std::uint32_t(bits); break;
    default: static_cast<std::uint64_t*>(data)[index] = bits;
  }
}

WARPGAUGE_ANYWHERE std::int64_t sign_extended(std::uint64_t bits, unsigned size) {
  return std::int64_t(bits << (64 - 8 * size)) >> (64 - 8 * size);
}

/// FP16 and FP32 differ in exponent bias by 112 and in mantissa by 13 bits.
WARPGAUGE_ANYWHERE double decode(Element element, std::uint64_t bits) {
  if (is_signed_integer(element)) return double(sign_extended(bits, size_of(element)));
  if (is_integer(element)) return double(bits);
  if (element == Element::f64) return same_bits<double>(bits);
  if (element != Element::f16) return same_bits<float>(std::uint32_t(element == Element::bf16 ? bits << 16 : bits));
  const auto moved = std::uint32_t((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13);
  return (bits & 0x7C00) == 0x7C00 ? same_bits<float>(moved | 0x7F800000) : same_bits<float>(moved) * 0x1p112F;
}

/// Integers round down. Floating-point types round toward zero, which keeps a value below its range's upper end.
WARPGAUGE_ANYWHERE std::uint64_t encode(Element element, double value) {
  if (is_integer(element)) return value < 0x1p63 ? std::uint64_t(std::int64_t(floor(value))) : std::uint64_t(value);
  if (element == Element::f64) return same_bits<std::uint64_t>(value);
  const auto single = float(same_bits<double>(same_bits<std::uint64_t>(value) >> 29 << 29));
  const auto bits = same_bits<std::uint32_t>(single);
  if (element != Element::f16) return element == Element::bf16 ? bits >> 16 : bits;
  const std::uint32_t size = same_bits<std::uint32_t>(fminf(fabsf(single), 65504.0F) * 0x1p-112F) >> 13;
  return (bits >> 16 & 0x8000) | size;
}

WARPGAUGE_ANYWHERE std::uint64_t draw(Element element, Distribution distribution, std::uint64_t random) {
  const double unit = double(random >> 11) * 0x1p-53;
  switch (distribution.shape) {
    case Distribution::Shape::uniform: return encode(element, distribution.location + distribution.scale * unit);
    case Distribution::Shape::normal: {  // Box-Muller
      const float radius = sqrtf(-2 * logf(float((random >> 40) + 1) * 0x1p-24F));
      const float angle = float(random & 0xFFFFFF) * 0x1p-24F * 6.2831853F;
      return encode(element, distribution.location + distribution.scale * double(radius * cosf(angle)));
    }
    default: return is_integer(element) ? random : encode(element, 2 * unit - 1);
  }
}

WARPGAUGE_ANYWHERE bool is_poison(std::uint64_t bits, unsigned size, std::uint8_t poison) {
  return bits == (0x0101010101010101 * std::uint64_t(poison)) >> (64 - 8 * size);
}

WARPGAUGE_ANYWHERE bool agrees(const Scan& scan, std::uint64_t bits, std::uint64_t expected_bits) {
  if (bits == expected_bits) return true;
  const bool exact = scan.tolerance.relative == 0 && scan.tolerance.absolute == 0;
  if (is_integer(scan.element) && exact) return false;
  const double value = decode(scan.element, bits);
  const double expected = decode(scan.element, expected_bits);
  if (std::isnan(expected)) return std::isnan(value) && !is_poison(bits, size_of(scan.element), scan.poison);
  return std::isfinite(expected) &&
         fabs(value - expected) <= scan.tolerance.absolute + scan.tolerance.relative * fabs(expected);
}

WARPGAUGE_ANYWHERE void visit(const Scan& scan, std::uint64_t index, Tally& tally) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const unsigned size = size_of(scan.element);
  if (scan.kind == Scan::Kind::fill) {
    store_bits(scan.data, size, index, draw(scan.element, scan.distribution, mix(scan.seed + index * golden_ratio)));
    return;
  }
  const std::uint64_t bits = load_bits(scan.data, size, index);
  const bool poisoned = is_poison(bits, size, scan.poison);
  bool counted = false;
  if (scan.kind == Scan::Kind::checksum) {
    tally.checksum += mix(bits + index * golden_ratio);
  } else if (scan.kind == Scan::Kind::magnitude) {
    const double value = decode(scan.element, bits);
    counted = !poisoned && std::isfinite(value);
    tally.sum += counted ? fabs(value) : 0;
  } else {
    const std::uint64_t other = load_bits(scan.other, size, index);
    counted = scan.kind == Scan::Kind::compare ? !agrees(scan, bits, other)
                                               : poisoned && is_poison(other, size, scan.other_poison);
  }
  if (!counted) return;
  ++tally.count;
  tally.poisoned += poisoned ? 1 : 0;
  if (index < tally.first) tally.first = index;
}

}  // namespace wg::gpu

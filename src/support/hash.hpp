// Hashes that are the same on every machine and in every version, so that they can be stored.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wg {

/// Pass one hash as the next one's `seed` to cover several things.
std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);
std::uint64_t hash_of(std::uint64_t number, std::uint64_t seed);

/// Sixteen digits.
std::string to_hex(std::uint64_t hash);

}  // namespace wg

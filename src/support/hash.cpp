#include "support/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/text.hpp"

namespace wg {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) { return XXH64(bytes.data(), bytes.size(), seed); }
std::uint64_t hash_of(std::uint64_t number, std::uint64_t seed) { return XXH64(&number, sizeof number, seed); }

std::string to_hex(std::uint64_t hash) { return text::format("{:016x}", hash); }

}  // namespace wg

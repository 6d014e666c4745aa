// CPU code goes through the same path, and needs no GPU: a radix sort beside std::sort.
#include <algorithm>
#include <array>
#include <numeric>
#include <warpgauge/warpgauge.hpp>

template <class T>
static void radix_sort(std::span<T> keys, std::span<T> spare) {
  static_assert(sizeof(T) % 2 == 0, "an even number of passes leaves the keys where they began");
  for (unsigned shift = 0; shift < 8 * sizeof(T); shift += 8) {
    std::array<std::size_t, 256> starts{};
    for (const T key : keys) ++starts[key >> shift & 0xFF];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const T key : keys) spare[starts[key >> shift & 0xFF]++] = key;
    std::swap(keys, spare);
  }
}

const auto sort = wg::benchmark("sort")
                      .on_host()
                      .types<std::uint16_t, std::uint32_t>("type")
                      .axis("n", wg::pow2(12, 16, 4))
                      .setup([]<class T>(wg::Case& c) {
                        const auto n = c.axis<std::int64_t>("n");
                        const std::span<T> keys = c.inout<T>(n);  // restored before every launch
                        const std::span<T> spare = c.scratch<T>(n);
                        c.items(n);
                        c.variant("radix", [=] { radix_sort(keys, spare); });
                        c.reference("std::sort", [=] { std::ranges::sort(keys); });
                      });

#include "results/limits.hpp"

namespace wg::results {

std::optional<Limit> limit_of(const Work& work, const std::vector<Peak>& peaks) {
  std::optional<Limit> limit;
  for (const Peak& peak : peaks) {
    const double arithmetic = peak.name == work.precision ? work.flops : 0;
    const double amount = peak.name == memory_peak ? work.bytes : arithmetic;
    if (amount <= 0 || peak.per_second <= 0) continue;
    const double time = amount / peak.per_second;
    if (!limit || time > limit->time) limit = Limit{.time = time, .peak = peak.name};
  }
  return limit;
}

}  // namespace wg::results

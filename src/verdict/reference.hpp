// Sets each variant beside its best rival and the hardware's limit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/model.hpp"
#include "verdict/measurement.hpp"

namespace wg::verdict {

struct ReferenceOptions {
  std::vector<std::string> against;  // variants to take as the references, in place of those that the files mark
  std::vector<results::Peak> peaks;  // add to the device's, or replace those of the same name
};

struct ReferenceRow {
  CaseName name;
  results::Status status = results::Status::ok;
  std::string unit = "s";
  results::Work work;
  std::optional<double> value;
  std::optional<double> share_of_peak;
  std::string peak;  // the one that bounds the case, if known

  std::string reference;  // empty if there is none
  std::optional<double> reference_value;
  std::optional<double> speedup;  // above 1 where the variant wins
  std::optional<double> span_speedup;
  std::string reason;  // why a figure is absent
};

/// `rivals` is a second file, or null. Throws InputError for a link or a name in `against` that leads nowhere.
std::vector<ReferenceRow> reference_rows(const results::Run& run, const results::Run* rivals,
                                         const ReferenceOptions& options);

/// The speedups of one variant of a benchmark: all of them, or those at one value of an axis.
struct Speedups {
  std::string benchmark;
  std::string variant;
  std::optional<results::Label> at;
  int cases = 0;
  int losses = 0;
  double geomean = 0;
  double worst = 0;
  double best = 0;
};

/// Over every row that has a speedup.
std::optional<Speedups> overall_speedups(const std::vector<ReferenceRow>& rows);

/// For each variant, the whole, then each value of each axis that splits it into groups of several cases.
std::vector<Speedups> grouped_speedups(const std::vector<ReferenceRow>& rows);

}  // namespace wg::verdict

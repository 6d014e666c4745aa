// The peaks of a device, each labelled with how it is known. None is guessed.
#pragma once

#include <array>
#include <vector>

#include "results/model.hpp"

namespace wg::html {

/// `datasheet` follows from the device's stated clocks and units; `given` is from the command line.
enum class Origin { given, datasheet, measured };
constexpr auto names_of(Origin /*tag*/) { return std::array{"given", "datasheet", "measured"}; }

struct KnownPeak {
  results::Peak peak;
  Origin origin = Origin::datasheet;
};

/// The best rates that the run's cases reached on devices with this name, or on any if it is empty. A peak's source is
/// the case. Bandwidth counts only from cases that are too large for the cache to have served them.
std::vector<results::Peak> measured_peaks(const results::Run& run, const std::string& device);

/// For each name, a given peak or else the datasheet's; and the best that either run measured.
std::vector<KnownPeak> known_peaks(const results::Device& device, const std::vector<results::Peak>& given,
                                   const results::Run& run, const results::Run* peak_run);

/// Gives the run's devices the peaks that they lack and `peak_run` measured. Throws InputError if it measured none.
void adopt_measured_peaks(results::Run& run, const results::Run& peak_run);

}  // namespace wg::html

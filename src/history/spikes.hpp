// Finds the values of a series that leave their neighbours for too short a time to be a step.
#pragma once

#include <span>
#include <vector>

namespace wg::history {

/// The standard deviation of white noise that would make neighbours differ as these do. Steps and spikes barely move
/// it. It is never quite 0.
double local_noise(std::span<const double> values);

/// The indices of the values that are no spikes, in order.
std::vector<int> without_spikes(std::span<const double> values);

}  // namespace wg::history

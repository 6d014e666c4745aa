// Student's t distribution.
#pragma once

namespace wg::stats {

/// The value that a t variable stays below with this probability.
double t_quantile(double probability, double degrees_of_freedom);

}  // namespace wg::stats

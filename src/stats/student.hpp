// Student's t distribution. Degrees of freedom may be infinite.
#pragma once

namespace wg::stats {

/// The value that a t variable stays below with this probability.
double t_quantile(double probability, double degrees_of_freedom);

/// The probability that a t variable exceeds `value`.
double t_upper_tail(double value, double degrees_of_freedom);

}  // namespace wg::stats

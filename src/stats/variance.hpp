#pragma once

#include <cmath>
#include <limits>

namespace wg::stats {

/// A variance, and how well it is known. One that is assumed, not estimated, has infinite degrees of freedom.
struct Variance {
  double value = 0;
  double freedom = std::numeric_limits<double>::infinity();

  double deviation() const { return std::sqrt(value); }
};

/// The variance of a sum of independent terms, with Satterthwaite's degrees of freedom.
inline Variance operator+(Variance a, Variance b) {
  const double sum = a.value + b.value;
  const double doubt = a.value * a.value / a.freedom + b.value * b.value / b.freedom;
  return doubt > 0 ? Variance{.value = sum, .freedom = sum * sum / doubt} : Variance{.value = sum};
}

inline Variance operator/(Variance variance, double count) {
  return {.value = variance.value / count, .freedom = variance.freedom};
}

}  // namespace wg::stats

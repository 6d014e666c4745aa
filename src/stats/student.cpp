#include "stats/student.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace wg::stats {

double t_quantile(double probability, double degrees_of_freedom) {
  return quantile(boost::math::students_t(degrees_of_freedom), probability);
}

}  // namespace wg::stats

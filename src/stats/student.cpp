#include "stats/student.hpp"

#include <boost/math/distributions/students_t.hpp>

namespace wg::stats {
namespace {

// Boost's default works in long double to the last bit, which takes seconds over a large suite.
namespace policies = boost::math::policies;
using Quick = policies::policy<policies::promote_double<false>, policies::digits10<8>>;
using Student = boost::math::students_t_distribution<double, Quick>;

}  // namespace

double t_quantile(double probability, double degrees_of_freedom) {
  return quantile(Student(degrees_of_freedom), probability);
}

double t_upper_tail(double value, double degrees_of_freedom) {
  return cdf(complement(Student(degrees_of_freedom), value));
}

}  // namespace wg::stats

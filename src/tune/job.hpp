// What is to be tuned: each job is one search, and gives one row of the tuning table.
#pragma once

#include "driver/selection.hpp"
#include "tune/space.hpp"

namespace wg::tune {

struct Plan {
  driver::Selection selection;
  std::vector<std::string> axes;  // those that are parameters; the others make up the workloads
  std::vector<Parameter> macros;
  results::Labels baseline;      // a parameter that is not named here has its first value
  std::vector<std::string> per;  // each value of these axes is tuned by itself
};

struct Job {
  Space space;
  results::Labels shared;                  // the values of the `per` axes
  std::vector<protocol::Point> workloads;  // as the baseline runs them
  std::string variant;

  /// A workload as `candidate` runs it.
  protocol::Point point(const protocol::Point& workload, Candidate candidate) const;
  /// A workload's axes, less the parameters.
  results::Labels axes_of(const protocol::Point& workload) const;
};

/// From "THREADS=[64,128]", in the grammar of -a. Throws InputError, as do the next two.
Parameter parse_macro(std::string_view text);

/// The plan's macros, each with the baseline's value first.
std::vector<Parameter> macros_of(const Plan& plan);

/// A job, with no variant yet, for each benchmark that has a parameter and each value of the `per` axes.
std::vector<Job> plan_jobs(const driver::Catalog& catalog, const Plan& plan);

}  // namespace wg::tune

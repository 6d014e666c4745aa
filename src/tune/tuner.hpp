// The work of `tune`.
#pragma once

#include <set>

#include "driver/settings.hpp"
#include "tune/builder.hpp"
#include "tune/job.hpp"
#include "tune/journal.hpp"
#include "tune/table.hpp"

namespace wg::tune {

struct Options {
  Source source;
  Plan plan;
  driver::Settings settings;
  Limits limits;
  double margin = 0.01;  // the smallest gain that is worth a tuning, and the smallest loss that is reported
};

/// Is told how many of the jobs are done, and what is being measured.
using Observe = std::function<void(std::size_t done, std::size_t total, const std::string& current)>;

/// Throws InputError, and driver::Interrupted, as do the next two.
Table tune(const Options& options, Journal& journal, const Observe& observe);

/// Finds the faults of `options`, and measures nothing.
void check(const Options& options);

/// The candidates of Limits::swept are dealt out in turn among `count` slices.
struct Slices {
  std::set<std::size_t> numbers;
  std::size_t count = 1;
};

/// Notes those glances of tune() in `journal`.
Cost glance_at_slices(const Options& options, const Slices& slices, Journal& journal);

}  // namespace wg::tune

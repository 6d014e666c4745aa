// The work of `tune`.
#pragma once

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

/// Throws InputError, and driver::Interrupted.
Table tune(const Options& options, Journal& journal, const Observe& observe);

}  // namespace wg::tune

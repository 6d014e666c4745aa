// What a report shows, and how the files that the user names become that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/options.hpp"
#include "results/model.hpp"
#include "verdict/comparison.hpp"
#include "verdict/reference.hpp"

namespace wg::html {

struct Options {
  std::string title;
  import::Options import;
  verdict::Rules rules;
  verdict::ReferenceOptions reference;
  std::optional<std::string> references_file;
  std::optional<std::string> peaks_file;   // results whose best rates are taken as measured peaks
  std::string limit_variant = "roofline";  // a table's series that is a limit, not a measurement
};

/// A results file, a folder of repeated runs, or one side of a file that holds two.
struct Source {
  std::string label;
  results::Run run;    // repeated runs are joined
  verdict::Side side;  // case for case as in `run`
};

struct Contents {
  std::vector<Source> sources;  // with a comparison: none, the new side alone, or the old and the new
  std::optional<results::Run> references, peak_run;
  std::string comparison;  // as `compare --format json` prints it; empty if there is none
  std::string history;     // as `history show --format json` prints it; likewise
};

/// Recognizes each file by its content. Two sources that share a case on one model of device are compared.
Contents read_contents(const std::vector<std::string>& paths, const Options& options);

}  // namespace wg::html

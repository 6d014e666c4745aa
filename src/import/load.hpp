// Reads results in any format that docs/formats.md lists. Each function throws an InputError that names the file and
// the place of a fault.
#pragma once

#include <string>
#include <utility>

#include "import/options.hpp"
#include "results/model.hpp"

namespace wg::import {

results::Run load(const std::string& path, const Options& options = {});

/// The same for a file's bytes. `name` is for messages alone: no other file is opened, so NVBench's samples are absent.
results::Run load_bytes(std::string bytes, const std::string& name, const Options& options = {});

/// The reference and the candidate from a file that holds both, with equal ids.
std::pair<results::Run, results::Run> load_pair(const std::string& path, const Options& options = {});

}  // namespace wg::import

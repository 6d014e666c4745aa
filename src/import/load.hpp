#pragma once

#include <string>

#include "results/model.hpp"

namespace wg::import {

/// What a file may leave unsaid.
struct Options {};

/// Reads a results file. Throws an InputError that names the file and the place.
results::Run load(const std::string& path, const Options& options = {});

}  // namespace wg::import

// What the page shows of a case once it is clicked. page/script/sections/details.js reads it.
#pragma once

#include <span>
#include <string>

#include "results/model.hpp"

namespace wg::html {

/// A JSON array with an element for each case. More launches than `most_launches` are reduced to as many quantiles.
std::string details_json(std::span<const results::Case> cases, std::size_t most_launches);

}  // namespace wg::html

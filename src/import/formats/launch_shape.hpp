#pragma once

#include <string>
#include <string_view>

#include "import/numeral.hpp"

namespace wg::import {

/// "9x32x1" for "(9, 32, 1)" or "  9   32    1": a grid or block as both Nsight tools' cases name it.
inline void spell_shape(std::string_view cell, std::string& shape) {
  shape.clear();
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (!is_digit(cell[at])) continue;
    if (!shape.empty() && !is_digit(cell[at - 1])) shape += 'x';
    shape += cell[at];
  }
}

}  // namespace wg::import

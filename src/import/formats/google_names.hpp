#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "import/case_set.hpp"

namespace wg::import {

/// Google Benchmark's "Fixture/copy/8/bytes:64" is the benchmark "Fixture/copy" with the axes arg0=8 and bytes=64.
class GoogleNames {
 public:
  GoogleNames();

  /// The result lasts until the next call.
  Identity split(std::string_view name);

 private:
  std::vector<std::string> positions_;
  std::vector<Axis> axes_;
};

}  // namespace wg::import

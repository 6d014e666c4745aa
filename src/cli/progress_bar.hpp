#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wg::cli {

/// One line on standard error, if that is a terminal. It is erased when this object goes.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(ProgressBar&&) = delete;
  ~ProgressBar();

  void show(std::size_t done, std::size_t total, std::string_view current);

 private:
  bool visible_;
  double next_draw_ = 0;
  std::size_t first_done_ = 0;  // the first step holds the start-up, so the pace is taken from its end
  double first_done_at_ = 0;
};

}  // namespace wg::cli

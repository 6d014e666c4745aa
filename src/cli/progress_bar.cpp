#include "cli/progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "support/clock.hpp"
#include "support/text.hpp"

namespace wg::cli {
namespace {

constexpr std::size_t bar_width = 20;

/// Replaces the line. Wrapping is off meanwhile, so the terminal cuts what does not fit.
void draw(const std::string& line) { std::fputs(("\r\x1b[?7l" + line + "\x1b[K\x1b[?7h").c_str(), stderr); }

}  // namespace

ProgressBar::ProgressBar() : visible_(::isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (visible_) draw("");
}

void ProgressBar::show(std::size_t done, std::size_t total, std::string_view current) {
  if (!visible_ || total == 0 || now() < next_draw_) return;
  next_draw_ = now() + 0.05;
  done = std::min(done, total);
  std::string left;
  if (first_done_ == 0) {
    first_done_ = done;
    first_done_at_ = now();
  } else if (done > first_done_) {
    const double pace = (now() - first_done_at_) / static_cast<double>(done - first_done_);
    const long seconds = std::lround(pace * static_cast<double>(total - done));
    left = text::format(", {}:{:02} left", seconds / 60, seconds % 60);
  }
  draw(text::format("[{:<{}}] {}%{}  {}", std::string(bar_width * done / total, '#'), bar_width, 100 * done / total,
                    left, text::printable(current)));
}

}  // namespace wg::cli

#include "cli/terminal/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace samepulse::terminal {

ProgressBar::~ProgressBar() {
  end_line();
}

void ProgressBar::end_line() {
  if (line_open_) std::fputc('\n', stderr);
  line_open_ = false;
}

void ProgressBar::show(const std::string& label, std::size_t done, std::size_t total) {
  constexpr std::size_t kWidth = 30;
  const std::lock_guard lock(mutex_);
  if (label != label_) {
    end_line();
    label_ = label;
    shown_step_.reset();
  }
  const bool interactive = ::isatty(STDERR_FILENO) != 0;
  const std::size_t percent = total == 0 ? 100 : 100 * std::min(done, total) / total;
  const std::size_t step = interactive ? percent : percent / 25;
  if (shown_step_ && step <= *shown_step_) return;
  shown_step_ = step;

  const std::string filled(percent * kWidth / 100, '#');
  const auto bar = fmt::format("{} [{:<{}}] {:3}%", label, filled, kWidth, percent);
  std::fputs((interactive ? "\r" + bar : bar + "\n").c_str(), stderr);
  line_open_ = interactive;
  if (percent == 100) end_line();
}

}  // namespace samepulse::terminal

#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>

namespace samepulse::terminal {

/// Progress on standard error: a bar on a terminal, a line every quarter in a log. Thread-safe.
class ProgressBar {
 public:
  ~ProgressBar();

  /// A new `label` starts a new bar.
  void show(const std::string& label, std::size_t done, std::size_t total);

 private:
  void end_line();

  std::mutex mutex_;
  std::string label_;
  std::optional<std::size_t> shown_step_;
  bool line_open_ = false;
};

}  // namespace samepulse::terminal

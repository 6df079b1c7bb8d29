#pragma once

#include "cli/guard_plot.hpp"
#include "platform/line_queue.hpp"

namespace samepulse::cli {

/// `--trace` and `--plot`. Until `finish`, no file can hold up its caller.
class GuardTrace {
 public:
  struct Paths {
    std::optional<std::string> trace;
    std::optional<std::string> plot;

    [[nodiscard]] bool any() const { return trace || plot; }
  };

  /// Throws `io::InputError` if a file can't be made, or is one of `inputs`. The first of those
  /// names the plot.
  GuardTrace(Paths paths, const std::vector<std::string>& inputs);

  /// Times never fall.
  void add(const Moment& moment);
  /// Writes what is left. It says what went wrong, and returns whether all was written.
  bool finish();

 private:
  Paths paths_;
  std::string input_;
  platform::LineQueue* rows_ = nullptr;
  GuardPlot plot_;
};

}  // namespace samepulse::cli

#pragma once

#include <deque>
#include <string>

#include "cli/guard_timeline.hpp"

namespace samepulse::cli {

/// The state and each witness over a whole run, beside a close-up of what led to its last lock.
/// Its memory is bounded.
class GuardPlot {
 public:
  /// Times never fall.
  void add(const Moment& moment);
  [[nodiscard]] std::string to_svg(const std::string& input) const;

 private:
  Timeline whole_;
  std::deque<Moment> latest_;
  /// What led to the last lock that the rules of a session made.
  std::deque<Moment> before_lock_;
};

}  // namespace samepulse::cli

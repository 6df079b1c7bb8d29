#pragma once

#include <functional>

#include "core/session/link_report.hpp"
#include "io/source.hpp"

namespace samepulse::platform {

/// A live source with more to tell than frames. It only reports: what a lost or weak link means is
/// for the authenticator to say.
class RadioSource : public io::Source {
 public:
  /// They are called from within `next`, and `note` from `listen` too.
  struct Listener {
    std::function<void(const session::LinkReport&)> report = [](const session::LinkReport&) {};
    /// For people.
    std::function<void(const std::string&)> note = [](const std::string&) {};
    /// Asked several times a second. Once it says no, the source hangs up and ends.
    std::function<bool()> is_wanted = [] { return true; };
  };

  virtual void listen(Listener listener) = 0;
};

}  // namespace samepulse::platform

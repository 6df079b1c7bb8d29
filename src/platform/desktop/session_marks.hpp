#pragma once

#include <set>
#include <string>

namespace samepulse::platform::desktop {

/// The sessions whose open screen is no sign of a login: a guard has followed them before, or they
/// were open with none. Marks are kept in the runtime folder too, so that they outlast a crash.
class SessionMarks {
 public:
  /// Gives whether it is sure that the session had none.
  bool mark(const std::string& session);
  void clear(const std::string& session);

 private:
  std::set<std::string> marked_;
};

}  // namespace samepulse::platform::desktop

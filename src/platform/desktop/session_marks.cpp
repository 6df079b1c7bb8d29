#include "platform/desktop/session_marks.hpp"

#include <fcntl.h>

#include "platform/desktop/status_file.hpp"
#include "platform/settings.hpp"

namespace samepulse::platform::desktop {
namespace {

std::filesystem::path file_of(const std::string& session) {
  return runtime_folder() / ("followed-" + session);
}

}  // namespace

bool SessionMarks::mark(const std::string& session) try {
  return marked_.insert(session).second &&
         io::Descriptor(::open(file_of(session).c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0600)) >= 0;
} catch (const ActionError&) {
  // With no runtime folder, the user has no systemd to start a guard again.
  return true;
} catch (const std::exception&) {
  return false;
}

void SessionMarks::clear(const std::string& session) try {
  marked_.erase(session);
  std::filesystem::remove(file_of(session));
} catch (const std::exception&) {
  return;
}

}  // namespace samepulse::platform::desktop

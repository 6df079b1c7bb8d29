#include "platform/desktop/journal.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>

#include "platform/desktop/status_file.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::platform::desktop {
namespace {

constexpr std::size_t kMostUnsent = 1000;

std::string field(std::string_view name, std::string_view value) {
  return fmt::format("{}={}\n", name, on_one_line(std::string(value)));
}

std::string user_name() {
  const passwd* const user = ::getpwuid(::getuid());
  return user != nullptr ? user->pw_name : std::to_string(::getuid());
}

}  // namespace

Journal::Journal()
    : socket_(::socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)),
      address_(unless_administered("SAMEPULSE_JOURNAL", "/run/systemd/journal/socket")),
      user_(user_name()) {}

void Journal::change(const Where& where, session::State state, session::Reason reason) {
  add(where, state == session::State::locked ? LOG_NOTICE : LOG_INFO,
      fmt::format("{}: {}", name(state), describe(reason)),
      field("SAMEPULSE_STATE", name(state)) + field("SAMEPULSE_CODE", code(reason)));
}

void Journal::end(const Where& where, const std::string& why) {
  add(where, LOG_WARNING, "off: " + why,
      field("SAMEPULSE_STATE", "off") + field("SAMEPULSE_CODE", code(session::Reason::stopped)));
}

void Journal::trouble(const Where& where, const std::string& text) {
  add(where, LOG_ERR, text, "");
}

void Journal::add(const Where& where, int priority, const std::string& message,
                  const std::string& fields) {
  if (unsent_.size() == kMostUnsent) unsent_.pop_front();
  unsent_.push_back(field("MESSAGE", message) + field("PRIORITY", std::to_string(priority)) +
                    field("SYSLOG_IDENTIFIER", "samepulse") + field("SAMEPULSE_USER", user_) +
                    field("SAMEPULSE_SESSION", where.session) +
                    field("SAMEPULSE_DEVICE", where.device) + fields);
  flush();
}

void Journal::flush() {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  address_.copy(address.sun_path, sizeof address.sun_path - 1);
  for (; !unsent_.empty(); unsent_.pop_front()) {
    const auto sent =
        ::sendto(socket_, unsent_.front().data(), unsent_.front().size(), MSG_NOSIGNAL,
                 reinterpret_cast<const sockaddr*>(&address), sizeof address);
    if (sent < 0 && errno == EAGAIN) return;
  }
}

}  // namespace samepulse::platform::desktop

#include "platform/watcher.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "platform/command.hpp"
#include "platform/desktop/journal.hpp"
#include "platform/desktop/lock_now.hpp"
#include "platform/helper_process.hpp"

namespace samepulse::platform {
namespace {

constexpr char kAlive = '.';
constexpr char kDismissed = 'q';
constexpr int kHungAfterMs = 10'000;

/// The lock comes before any word of it, since standard error may be what hangs.
void lock(const Settings& settings, const std::string& reason) {
  std::string failures;
  const auto attempt = [&failures](const auto& action) {
    try {
      action();
    } catch (const std::exception& error) {
      failures += fmt::format("samepulse: {}\n", error.what());
    }
  };
  if (!settings.command.empty())
    attempt([&] { Child(settings.command, {settings.device, reason}, STDOUT_FILENO).has_ended(); });
  desktop::Journal::Where where{settings.session.value_or(""), settings.device};
  if (settings.session)
    attempt([&] { where.session = desktop::lock_now(settings, STDOUT_FILENO); });
  desktop::Journal journal;
  journal.end(where, "the watcher locks: " + reason);
  if (!failures.empty()) journal.trouble(where, failures);
  pollfd errors{STDERR_FILENO, POLLOUT, 0};
  if (::poll(&errors, 1, 0) > 0) ::dprintf(STDERR_FILENO, "%s", failures.c_str());
}

void watch(const Settings& settings) {
  int wait_ms = -1;
  while (true) {
    pollfd parent{STDIN_FILENO, POLLIN, 0};
    const int ready = ::poll(&parent, 1, wait_ms);
    if (ready < 0 && errno == EINTR) continue;
    if (ready == 0) {
      lock(settings, "samepulse hangs");
      // An unlock during the hang gets the time of any other, and no more.
      wait_ms = static_cast<int>(1000 * settings.enrol_within_s);
      continue;
    }
    std::array<char, 256> bytes{};
    const auto count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count <= 0) return lock(settings, std::string(describe(session::Reason::stopped)));
    if (bytes[static_cast<std::size_t>(count) - 1] == kDismissed) return;
    wait_ms = kHungAfterMs;
  }
}

bool tell(int socket, char word) {
  return ::send(socket, &word, 1, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

}  // namespace

Watcher::Watcher(const Settings& settings, int command_output) {
  std::array<int, 2> ends{};
  const bool paired = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  id_ = paired ? ::fork() : -1;
  if (id_ < 0)
    throw ActionError(fmt::format("can't start the watcher process: {}", std::strerror(errno)));
  if (id_ == 0) {
    stand_apart("lock-watcher", ends[1], command_output);
    watch(settings);
    ::_exit(0);
  }
  ::close(ends[1]);
  socket_ = ends[0];
}

Watcher::~Watcher() {
  ::close(socket_);
  ::kill(id_, SIGCONT);
  ::waitpid(id_, nullptr, 0);
}

bool Watcher::feed() const {
  return tell(socket_, kAlive) || errno == EAGAIN;
}

void Watcher::dismiss() const {
  tell(socket_, kDismissed);
}

}  // namespace samepulse::platform

#include "platform/desktop/locker_keeper.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <fstream>

#include "io/descriptor.hpp"
#include "platform/command.hpp"
#include "platform/desktop/sign.hpp"
#include "platform/desktop/user_manager.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;
using std::chrono::milliseconds;

constexpr const char* kKeeperFlag = "--keep-locker";
/// It can be run even after an upgrade has replaced the file.
constexpr const char* kThisProgram = "/proc/self/exe";
constexpr int kCannotBeRun = 127;
/// swaylock's helper, which checks the password, ends a moment after it.
constexpr milliseconds kHelpersEndWithin(2000);
/// No password has been typed by then, so there is no helper to wait for.
constexpr milliseconds kTooSoon(500);

/// To the compositor, if there is one.
io::Descriptor connect_to(const Display& display) {
  const char* const runtime = std::getenv("XDG_RUNTIME_DIR");
  const std::string path = fs::path(runtime != nullptr ? runtime : "") / display["WAYLAND_DISPLAY"];
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  io::Descriptor connection(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (::connect(connection, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
    return io::Descriptor();
  return connection;
}

bool has_hung_up(int connection) {
  pollfd state{connection, POLLRDHUP, 0};
  return ::poll(&state, 1, 0) != 0;
}

/// A connection serves one client, and a script may start several.
bool is_swaylock_itself(const std::string& program) {
  return fs::path(program).filename() == "swaylock" &&
         std::ifstream(find_program(program)).get() != '#';
}

/// As their subreaper, we are the parent of all that the locker has left behind.
bool has_orphans_after(milliseconds patience) {
  for (const auto deadline = Clock::now() + patience;;) {
    const pid_t ended = ::waitpid(-1, nullptr, WNOHANG);
    if (ended < 0) return false;
    if (ended > 0) continue;
    if (Clock::now() >= deadline) return true;
    std::this_thread::sleep_for(milliseconds(10));
  }
}

int keep(const Command& locker, const std::string& session) try {
  ::prctl(PR_SET_NAME, "lock-keeper");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const Display display = Display::own().corrected_for(session);
  Command settings = display.settings();
  settings.push_back("XDG_SESSION_ID=" + session);
  // Any connection shows the compositor's end. The locker's own also shows that it was dropped.
  io::Descriptor connection = connect_to(display);
  const bool shares = connection >= 0 && is_swaylock_itself(locker.front());
  if (shares) settings.emplace_back("WAYLAND_SOCKET=0");

  const auto began = Clock::now();
  Child child(locker, {}, STDERR_FILENO, settings, shares ? int{connection} : -1);
  child.wait();
  if (child.exit_code() != 0) return child.exit_code();
  if (has_hung_up(connection)) return kLockerLostDisplay;
  // A lock screen may last as long as its connection.
  connection = io::Descriptor();
  const bool is_too_soon = Clock::now() < began + kTooSoon;
  return has_orphans_after(is_too_soon ? milliseconds(0) : kHelpersEndWithin)
             ? kLockerWentToBackground
             : 0;
} catch (const std::exception& error) {
  io::write_all(STDERR_FILENO, std::string("samepulse: ") + error.what() + "\n");
  return kCannotBeRun;
}

}  // namespace

/// In a unit that can gain no privileges, a locker would refuse every password, so systemd starts
/// it outside. As a oneshot, its death by SIGTERM counts as a failure.
Command under_keeper(Command locker, const std::string& session) {
  locker.insert(locker.begin(), {kThisProgram, kKeeperFlag, session});
  if (std::getenv("INVOCATION_ID") == nullptr || ::prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1)
    return locker;
  std::error_code ignored;
  const std::string file = fs::read_symlink(kThisProgram, ignored);
  locker.front() = file.substr(0, file.rfind(" (deleted)"));
  locker.insert(locker.begin(), {"systemd-run", "--user", "--quiet", "--wait", "--collect",
                                 "--property=KillMode=process", "--service-type=oneshot", "--"});
  return locker;
}

std::optional<int> act_as_keeper(int argc, char** argv) {
  if (argc < 4 || std::string_view(argv[1]) != kKeeperFlag) return std::nullopt;
  return keep({argv + 3, argv + argc}, argv[2]);
}

}  // namespace samepulse::platform::desktop

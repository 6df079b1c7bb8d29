#include "platform/desktop/locker_keeper.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <algorithm>
#include <fstream>

#include "io/descriptor.hpp"
#include "platform/command.hpp"
#include "platform/desktop/locker_arguments.hpp"
#include "platform/desktop/locker_stand_ins.hpp"
#include "platform/desktop/sign.hpp"
#include "platform/desktop/status_file.hpp"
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
constexpr milliseconds kLookEvery(10);
/// Time for a locker's keeper to end, or for its script to lock again.
constexpr milliseconds kScriptRelocksWithin = kHelpersEndWithin + kLocksWithin;
constexpr milliseconds kLookAtScriptEvery(50);

/// To the compositor, if there is one.
io::Descriptor connect_to(const Display& display) {
  const std::string path = display.wayland_socket();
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

/// A keeper holds a lock on this file, which the kernel drops when the keeper ends.
io::Descriptor open_claim(const std::string& session) try {
  const fs::path path = runtime_folder() / ("locked-" + session);
  return io::Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
} catch (const std::exception&) {
  return io::Descriptor();
}

/// Gives whether the locker had locked before it ended.
bool see_out(Child& locker, const std::string& session) {
  for (const auto deadline = Clock::now() + kLocksWithin; Clock::now() < deadline;) {
    std::this_thread::sleep_for(kLookEvery);
    if (locker.has_ended()) return false;
  }
  const io::Descriptor claim = open_claim(session);
  struct flock shared{};
  shared.l_type = F_RDLCK;
  if (claim >= 0) ::fcntl(claim, F_SETLK, &shared);
  locker.wait();
  return true;
}

/// As their subreaper, we are the parent of all that the locker has left behind.
bool has_orphans_after(milliseconds patience) {
  for (const auto deadline = Clock::now() + patience;;) {
    const pid_t ended = ::waitpid(-1, nullptr, WNOHANG);
    if (ended < 0) return false;
    if (ended > 0) continue;
    if (Clock::now() >= deadline) return true;
    std::this_thread::sleep_for(kLookEvery);
  }
}

int keep_locker(const Command& locker, const std::string& session, const Display& display) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  Command settings = display.settings();
  // Any connection shows the compositor's end. The locker's own also shows that it was dropped.
  io::Descriptor connection = connect_to(display);
  const bool shares = connection >= 0 && is_swaylock_itself(locker.front());
  if (shares) settings.emplace_back("WAYLAND_SOCKET=0");

  Child child(until_password(locker), {}, STDERR_FILENO, settings,
              shares ? int{connection} : STDIN_FILENO);
  const bool has_locked = see_out(child, session);
  if (child.exit_code() != 0) return child.exit_code();
  if (has_hung_up(connection)) return kLockerLostDisplay;
  // A lock screen may last as long as its connection.
  connection = io::Descriptor();
  return has_locked && !has_orphans_after(kHelpersEndWithin) ? 0 : kLockerWentToBackground;
}

/// It ends as the script's locker does, and leaves the script to finish.
int keep_script(const Command& script, const std::string& session, const Display& display) {
  const LockerStandIns stand_ins(
      fmt::format(R"(/proc/{}/exe {} "$XDG_SESSION_ID")", ::getpid(), kKeeperFlag));
  Command settings = display.settings();
  std::ranges::copy(stand_ins.settings(), std::back_inserter(settings));
  Child child(script, {}, STDERR_FILENO, settings);
  auto deadline = Clock::time_point::max();
  while (!child.has_ended() && stand_ins.last_exit() != 0 && Clock::now() < deadline) {
    std::this_thread::sleep_for(kLookAtScriptEvery);
    if (is_kept_locked(session).value_or(false)) deadline = Clock::now() + kScriptRelocksWithin;
  }
  return stand_ins.last_exit().value_or(kScriptRanNoLocker);
}

int keep(const Command& locker, const std::string& session) try {
  ::prctl(PR_SET_NAME, "lock-keeper");
  const Display display = Display::own().corrected_for(session);
  // We may have been started in a window of an X desktop.
  if (display["WAYLAND_DISPLAY"].empty()) ::unsetenv("WAYLAND_DISPLAY");
  ::setenv("XDG_SESSION_ID", session.c_str(), 1);
  return is_known_locker(locker.front()) ? keep_locker(locker, session, display)
                                         : keep_script(locker, session, display);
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

std::optional<bool> is_kept_locked(const std::string& session) {
  const io::Descriptor claim = open_claim(session);
  struct flock sole{};
  sole.l_type = F_WRLCK;
  if (claim < 0 || ::fcntl(claim, F_GETLK, &sole) != 0) return std::nullopt;
  return sole.l_type != F_UNLCK;
}

std::optional<int> act_as_keeper(int argc, char** argv) {
  if (argc < 4 || std::string_view(argv[1]) != kKeeperFlag) return std::nullopt;
  return keep({argv + 3, argv + argc}, argv[2]);
}

}  // namespace samepulse::platform::desktop

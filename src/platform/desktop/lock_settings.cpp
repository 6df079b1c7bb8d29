// With locking off, Xfce's and MATE's savers pass over a request to lock, but still blank the
// screen when idle, and tell of that and of the waking as of a lock and its password. Older GNOME
// does the same with its hint, and newer GNOME sets none.
#include "platform/desktop/lock_settings.hpp"

#include <fmt/core.h>
#include <grp.h>
#include <pwd.h>
#include <sys/mman.h>

#include <algorithm>

#include "io/descriptor.hpp"
#include "platform/command.hpp"
#include "platform/desktop/bus.hpp"
#include "platform/desktop/kde_settings.hpp"

namespace samepulse::platform::desktop {
namespace {

/// A service may have to be started, just after a login.
constexpr std::chrono::seconds kAnswerWithin(5);
constexpr const char* kPasswordlessGroup = "nopasswdlogin";

/// What it prints for a flag ends in `true` or `false`, after any warnings.
bool read_gsetting(const Display& display, const std::string& schema, const std::string& key) {
  if (!is_program("gsettings")) throw ActionError("install gsettings, of libglib2.0-bin");
  const io::Descriptor output(::memfd_create("gsettings", MFD_CLOEXEC));
  Child child({"gsettings", "get", schema, key}, {}, output, display.settings());
  const auto deadline = std::chrono::steady_clock::now() + kAnswerWithin;
  while (!child.has_ended() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  std::string text(static_cast<std::size_t>(std::max<off_t>(::lseek(output, 0, SEEK_END), 0)), 0);
  const bool is_read = ::pread(output, text.data(), text.size(), 0) > 0;
  if (is_read && text.ends_with("true\n")) return true;
  if (is_read && text.ends_with("false\n")) return false;
  throw ActionError(fmt::format("`gsettings get {} {}` gave no value", schema, key));
}

std::optional<std::string> fault_of_lockdown(const Display& display, const std::string& schema) {
  if (!read_gsetting(display, schema, "disable-lock-screen")) return std::nullopt;
  return fmt::format(
      "the desktop's locking is forbidden, so it asks for no password: run `gsettings set {} "
      "disable-lock-screen false`, or ask your administrator",
      schema);
}

bool xfce_locks() try {
  constexpr const char* kXfconf = "org.xfce.Xfconf";
  Bus bus(Bus::Kind::user, kAnswerWithin);
  const auto reply = bus.call({kXfconf, "/org/xfce/Xfconf", kXfconf, "GetProperty"}, "ss",
                              "xfce4-screensaver", "/lock/enabled");
  int enabled = 0;
  Bus::check(sd_bus_message_read(reply.get(), "v", "b", &enabled));
  return enabled != 0;
} catch (const NotThere&) {
  // It has never been changed.
  return true;
}

bool is_in_passwordless_group() {
  std::vector<char> texts(1 << 20);
  passwd account{};
  passwd* user = nullptr;
  ::getpwuid_r(::getuid(), &account, texts.data(), texts.size(), &user);
  if (user == nullptr) return false;
  const std::string name = user->pw_name;
  group entry{};
  group* found = nullptr;
  ::getgrnam_r(kPasswordlessGroup, &entry, texts.data(), texts.size(), &found);
  if (found == nullptr) return false;
  for (char** member = found->gr_mem; *member != nullptr; ++member) {
    if (name == *member) return true;
  }
  return found->gr_gid == user->pw_gid;
}

}  // namespace

std::optional<std::string> fault_of_account() try {
  constexpr const char* kAccounts = "org.freedesktop.Accounts";
  constexpr int kNoPassword = 2;
  Bus bus(Bus::Kind::system, kAnswerWithin);
  const auto user = bus.call({kAccounts, "/org/freedesktop/Accounts", kAccounts, "FindUserById"},
                             "x", std::int64_t{::getuid()});
  const char* path = nullptr;
  Bus::check(sd_bus_message_read(user.get(), "o", &path));
  const auto reply = bus.call({kAccounts, path, "org.freedesktop.DBus.Properties", "Get"}, "ss",
                              "org.freedesktop.Accounts.User", "PasswordMode");
  int mode = 0;
  Bus::check(sd_bus_message_read(reply.get(), "v", "i", &mode));
  if (mode != kNoPassword) return std::nullopt;
  return "your account has no password, so a lock would keep nobody out: set one with `passwd`";
} catch (const ActionError&) {
  // Many machines have no AccountsService, and only root can read the password file.
  return std::nullopt;
}

std::optional<std::string> fault_of_lock_settings(const Display& display,
                                                  const std::string& saver) try {
  if (display.is("kde") && kde_asks_for_no_password())
    return "KDE's lock screen asks for no password: change that in System Settings, Screen Locking";
  if (saver == "xfce4-screensaver" && !xfce_locks())
    return "xfce4-screensaver asks for no password: turn on Lock Screen in its settings";
  if (saver == "mate-screensaver") return fault_of_lockdown(display, "org.mate.lockdown");
  // These two leave the password to the display manager.
  const bool is_gnome = display.is("gnome*");
  if ((is_gnome || saver == "light-locker") && is_in_passwordless_group()) {
    return fmt::format("the display manager asks for no password in the group {}: leave that group",
                       kPasswordlessGroup);
  }
  return is_gnome ? fault_of_lockdown(display, "org.gnome.desktop.lockdown") : std::nullopt;
} catch (const ActionError& error) {
  return fmt::format("can't tell whether the desktop's locking is on: {}", error.what());
}

}  // namespace samepulse::platform::desktop

#include "platform/desktop/lock_now.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/desktop/screen.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {
namespace {

constexpr std::chrono::minutes kPasswordWithin(3);
constexpr const char* kNoDesktop = "logind knows no desktop session of yours: log in to one first";

void begin_to_watch(Logind& logind, const Login& login, Screen& screen) {
  logind.follow(login);
  screen.see(login);
  screen.signs();
}

/// A guard's own lock comes first, since it can't see the password of any other locker that is run.
void lock_one(Logind& logind, const Login& login, const Settings& settings, bool is_guarded) {
  Screen screen(settings, login.id, STDERR_FILENO);
  begin_to_watch(logind, login, screen);
  if (is_guarded) logind.ask_to_lock(login.id);
  if (is_guarded && screen.comes_to_be_locked(&logind)) return;
  if (const auto fault = screen.fault()) {
    // Its lock can't be confirmed, but may still work.
    screen.ask_desktop(&logind);
    throw ActionError(*fault);
  }
  screen.lock_and_confirm(&logind);
}

/// A desktop that can be guarded.
struct Found {
  explicit Found(const Settings& settings)
      : login(choose(logind, settings)), screen(settings, login.id, STDERR_FILENO) {
    if (const auto fault = screen.fault()) throw ActionError(*fault);
    begin_to_watch(logind, login, screen);
  }

  static Login choose(Logind& logind, const Settings& settings) {
    if (auto login = logind.choose(settings.session.value_or(""))) return *login;
    throw ActionError(kNoDesktop);
  }

  Trial lock() {
    if (screen.is_covered() || screen.has_rival()) {
      throw ActionError(fmt::format(
          "session {} counts as locked already, so a lock can't be seen to take effect", login.id));
    }
    Trial trial{login.id, {}};
    try {
      logind.delay_sleep();
    } catch (const ActionError& error) {
      trial.sleep_trouble = fmt::format("a suspend may not wait for the lock: {}", error.what());
    }
    logind.allow_sleep();
    screen.lock_and_confirm(&logind);
    return trial;
  }

  Logind logind;
  Login login;
  Screen screen;
};

}  // namespace

Desktop find_desktop(const Settings& settings) {
  const Found found(settings);
  const Display display = Display::of_session(found.login.id);
  return {found.login.id, display.name(), found.screen.locker(), display.is_sway(),
          display.is("gnome* kde xfce mate x-cinnamon lxqt lxde budgie pantheon unity deepin")};
}

bool is_in_seatless_desktop() try {
  Logind logind;
  // GNOME's programs have no session, and a desktop that was started over SSH counts as SSH.
  return logind.is_in_remote_desktop() ||
         (!Display::own().name().empty() && logind.desktops().empty());
} catch (const ActionError&) {
  return false;
}

Trial try_lock(const Settings& settings) {
  return Found(settings).lock();
}

Trial try_lock_and_unlock(const Settings& settings) {
  Found found(settings);
  const Trial trial = found.lock();
  for (const auto deadline = Clock::now() + kPasswordWithin; Clock::now() < deadline;) {
    for (const auto item : found.logind.news(std::chrono::milliseconds(50)))
      found.screen.hear(item);
    for (const Sign sign : found.screen.signs()) {
      if (sign == Sign::opened) return trial;
      if (sign == Sign::broken) throw ActionError("the screen locker went away without a password");
    }
  }
  throw ActionError("the screen locked, but no unlock was seen");
}

void lock_unless_locked(const Settings& settings) {
  const std::string guarded =
      StatusFile::keeper() ? StatusFile::read().value_or(Status{}).session : "";
  Logind logind;
  std::vector<Login> logins = logind.desktops(guarded);
  const std::string named = settings.session.value_or("");
  const std::string likeliest = logins.empty() ? "" : logins.front().id;
  std::erase_if(logins, [&](const Login& login) {
    return login.id != likeliest && !logind.is_own_desktop(login);
  });
  for (const std::string& id : {guarded, named}) {
    const auto login = id.empty() ? std::nullopt : logind.find(id);
    if (login && std::ranges::count(logins, id, &Login::id) == 0) logins.push_back(*login);
  }
  std::string failures = logins.empty() ? kNoDesktop : "";
  for (const Login& login : logins) {
    try {
      lock_one(logind, login, settings, login.id == guarded);
    } catch (const ActionError& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
    }
  }
  if (!failures.empty()) throw ActionError(failures);
}

std::string lock_now(const Settings& settings, int output) {
  std::optional<Logind> logind;
  std::optional<Login> login;
  try {
    login = logind.emplace().choose(*settings.session);
  } catch (const ActionError&) {
    Screen(settings, *settings.session, output).ask(nullptr);
    throw;
  }
  if (!login) return {};
  Screen(settings, login->id, output).lock_and_confirm(&*logind);
  return login->id;
}

}  // namespace samepulse::platform::desktop

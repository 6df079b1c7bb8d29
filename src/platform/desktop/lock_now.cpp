#include "platform/desktop/lock_now.hpp"

#include <fmt/core.h>

#include "platform/desktop/screen.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {
namespace {

constexpr std::chrono::minutes kPasswordWithin(3);

/// A desktop that can be guarded.
struct Found {
  explicit Found(const Settings& settings)
      : login(choose(logind, settings)), screen(settings, login.id, STDERR_FILENO) {
    if (const auto fault = screen.fault()) throw ActionError(*fault);
    logind.follow(login);
    screen.see(login);
    screen.signs();
  }

  static Login choose(Logind& logind, const Settings& settings) {
    if (auto login = logind.choose(settings.session.value_or(""))) return *login;
    throw ActionError("logind knows no desktop session of yours: log in to one first");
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
  if (const auto guard = StatusFile::keeper() ? StatusFile::read() : std::nullopt;
      guard && !guard->session.empty())
    return Logind().ask_to_lock(guard->session);
  Found found(settings);
  if (!found.screen.has_rival()) found.screen.lock_and_confirm(&found.logind);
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

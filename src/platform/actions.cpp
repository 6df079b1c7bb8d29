#include "platform/actions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/command.hpp"
#include "platform/desktop/announcer.hpp"
#include "platform/desktop/desktop_tie.hpp"
#include "platform/output_relay.hpp"
#include "platform/watcher.hpp"

namespace samepulse::platform {

using session::Reason;

namespace {

/// Gives logind where there is a session to lock, and that session's id if it is there yet.
std::pair<std::unique_ptr<desktop::Logind>, std::string> prepare(Settings& settings) {
  if (!settings.command.empty()) find_program(settings.command.front());
  if (!settings.session) return {};
  auto logind = std::make_unique<desktop::Logind>();
  const std::string id = logind->choose(*settings.session).value_or(desktop::Login{}).id;
  if (!settings.session->empty()) settings.session = id;
  if (const auto fault = desktop::Screen(settings, id, -1).fault()) throw ActionError(*fault);
  return {std::move(logind), id};
}

}  // namespace

void Actions::check(Settings settings) {
  prepare(settings);
}

Actions::Actions(Settings settings, Listener listener)
    : listener_(std::move(listener)), device_(settings.device) {
  if (!settings.any()) return;
  auto [logind, id] = prepare(settings);
  session_ = id;
  relay_ = std::make_unique<OutputRelay>();
  const int output = relay_->descriptor();
  watcher_ = std::make_unique<Watcher>(settings, output);
  announcer_ = std::make_unique<desktop::Announcer>(settings, [this] { stop_for_good(); });
  const Report trouble = [this](const std::string& text) {
    listener_.trouble(text);
    announcer_->trouble(text);
  };
  if (!settings.command.empty())
    commands_ = std::make_unique<CommandRunner>(settings.command, output, trouble);
  if (!logind) return;
  tie_ = std::make_unique<desktop::DesktopTie>(
      std::move(logind), settings, output,
      Listener{[this] { desktop_unlocked(); }, [this](Reason reason) { desktop_locked(reason); },
               [this](const std::string& why) { end(why); }, trouble},
      [this](const std::string& session, bool locked) { announcer_->follow(session, locked); });
}

Actions::~Actions() {
  ending_ = true;
  if (commands_ && open_.exchange(false))
    commands_->run({device_, std::string(describe(Reason::stopped))});
  tie_.reset();
  commands_.reset();
  if (watcher_) watcher_->dismiss();
}

void Actions::lock(const Lock& details) {
  open_ = false;
  if (tie_) tie_->lock();
  if (commands_) commands_->run(details);
}

void Actions::act_on(const std::string& device, const session::Event& event) {
  constexpr std::array kOurOwn{Reason::screen_locked, Reason::no_desktop, Reason::machine_sleeps,
                               Reason::logind_lost, Reason::watcher_lost};
  if (event.state == session::State::trusted) open_ = true;
  if (event.state == session::State::locked && std::ranges::count(kOurOwn, event.reason) == 0)
    lock({device, std::string(describe(event.reason))});
  if (announcer_) announcer_->change(device, event);
}

void Actions::advise(const std::string& text) {
  if (announcer_) announcer_->advise(text);
}

void Actions::explain_end(const std::string& why) {
  if (announcer_) announcer_->explain_end(why);
}

void Actions::still_guarding() {
  if (announcer_) announcer_->flush();
  if (!watcher_ || watcher_->feed() || watcher_lost_.exchange(true)) return;
  const std::string reason(describe(Reason::watcher_lost));
  lock({device_, reason});
  listener_.locked(Reason::watcher_lost);
  end(reason);
}

void Actions::end(const std::string& why) {
  explain_end(why);
  listener_.ended(why);
}

/// The end locks, so whoever asks for it gains nothing without the password.
void Actions::stop_for_good() {
  if (ending_) return;
  try {
    if (const std::string unit = desktop::unit_of(::getpid()); !unit.empty())
      desktop::stop_unit(unit);
  } catch (const ActionError& error) {
    listener_.trouble(std::string("its unit may start it again: ") + error.what());
  }
  listener_.ended("stopped from its notification");
}

void Actions::desktop_unlocked() {
  open_ = true;
  listener_.unlocked();
}

void Actions::desktop_locked(Reason reason) {
  const bool is_users_own = reason == Reason::screen_locked || reason == Reason::no_desktop;
  if (open_.exchange(false) && !is_users_own && commands_)
    commands_->run({device_, std::string(describe(reason))});
  listener_.locked(reason);
}

}  // namespace samepulse::platform

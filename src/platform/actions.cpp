#include "platform/actions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/command.hpp"
#include "platform/desktop_tie.hpp"
#include "platform/logind.hpp"
#include "platform/output_relay.hpp"
#include "platform/watcher.hpp"

namespace samepulse::platform {

using session::Reason;

Actions::Actions(Settings settings, Listener listener)
    : listener_(std::move(listener)), device_(settings.device) {
  if (!settings.any()) return;
  if (!settings.command.empty()) find_program(settings.command.front());
  std::unique_ptr<Logind> logind;
  if (settings.session) {
    logind = std::make_unique<Logind>(*settings.session);
    settings.session = session_ = logind->session();
  }
  if (!settings.command.empty()) relay_ = std::make_unique<OutputRelay>();
  const int output = relay_ ? relay_->descriptor() : STDERR_FILENO;
  watcher_ = std::make_unique<Watcher>(settings, output);
  if (relay_)
    commands_ = std::make_unique<CommandRunner>(settings.command, output, listener_.trouble);
  if (!logind) return;
  tie_ = std::make_unique<DesktopTie>(
      std::move(logind),
      Listener{[this] { desktop_unlocked(); }, [this](Reason reason) { desktop_locked(reason); },
               listener_.ended, listener_.trouble});
}

Actions::~Actions() {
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
  constexpr std::array kOurOwn{Reason::screen_locked, Reason::machine_sleeps, Reason::logind_lost,
                               Reason::watcher_lost};
  if (event.state == session::State::trusted) open_ = true;
  if (event.state == session::State::locked && std::ranges::count(kOurOwn, event.reason) == 0)
    lock({device, std::string(describe(event.reason))});
}

void Actions::still_guarding() {
  if (!watcher_ || watcher_->feed() || watcher_lost_.exchange(true)) return;
  const std::string reason(describe(Reason::watcher_lost));
  lock({device_, reason});
  listener_.locked(Reason::watcher_lost);
  listener_.ended(reason);
}

void Actions::desktop_unlocked() {
  open_ = true;
  listener_.unlocked();
}

void Actions::desktop_locked(Reason reason) {
  if (open_.exchange(false) && reason != Reason::screen_locked && commands_)
    commands_->run({device_, std::string(describe(reason))});
  listener_.locked(reason);
}

}  // namespace samepulse::platform

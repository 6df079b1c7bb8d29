#include "platform/actions.hpp"

#include <utility>

#include "platform/command.hpp"
#include "platform/desktop_tie.hpp"
#include "platform/logind.hpp"
#include "platform/watcher.hpp"

namespace samepulse::platform {

Actions::Actions(Settings settings, Listener listener)
    : listener_(std::move(listener)), device_(settings.device) {
  if (!settings.any()) return;
  if (!listener_.unlocked) listener_.unlocked = [] {};
  for (Report* report : {&listener_.locked, &listener_.ended, &listener_.trouble}) {
    if (!*report) *report = [](const std::string&) {};
  }
  if (!settings.command.empty()) find_program(settings.command.front());
  std::unique_ptr<Logind> logind;
  if (settings.session) {
    logind = std::make_unique<Logind>(*settings.session);
    settings.session = session_ = logind->session();
  }
  watcher_ = std::make_unique<Watcher>(settings);
  if (!settings.command.empty())
    commands_ = std::make_unique<CommandRunner>(settings.command, listener_.trouble);
  if (!logind) return;
  tie_ = std::make_unique<DesktopTie>(
      std::move(logind), settings.enrol_within_s,
      DesktopTie::Events{
          [this] { desktop_unlocked(); },
          [this](const std::string& reason, bool by_us) { desktop_locked(reason, by_us); },
          listener_.ended, listener_.trouble});
  tie_->start();
}

Actions::~Actions() {
  if (commands_ && open_.exchange(false)) commands_->run({device_, kStoppedReason});
  if (tie_) tie_->lock_and_stop();
  commands_.reset();
  if (watcher_) watcher_->dismiss();
}

void Actions::lock(const Lock& details) {
  open_ = false;
  if (tie_) tie_->lock();
  if (commands_) commands_->run(details);
}

void Actions::enrolled() {
  open_ = true;
  if (tie_) tie_->enrolled();
}

void Actions::still_guarding() {
  if (!watcher_ || watcher_->feed() || watcher_lost_.exchange(true)) return;
  const std::string reason = "the watcher process was killed";
  lock({device_, reason});
  listener_.locked(reason);
  listener_.ended(reason);
}

void Actions::desktop_unlocked() {
  open_ = true;
  listener_.unlocked();
}

void Actions::desktop_locked(const std::string& reason, bool by_us) {
  if (open_.exchange(false) && by_us && commands_) commands_->run({device_, reason});
  listener_.locked(reason);
}

}  // namespace samepulse::platform

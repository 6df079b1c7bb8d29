#include "platform/desktop/screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "platform/desktop/lock_settings.hpp"
#include "platform/desktop/locker_keeper.hpp"

namespace samepulse::platform::desktop {

Screen::Screen(const Settings& settings, std::string session, int output)
    : settings_(settings), session_(std::move(session)), output_(output) {}

std::vector<std::string> Screen::command() const {
  return LockerProgram::command_for(settings_, Display::of_session(session_));
}

std::string Screen::locker() const {
  if (const auto own = command(); !own.empty()) return own.front();
  return saver_.name().empty() ? "its own locker" : saver_.name();
}

std::optional<std::string> Screen::fault() {
  if (const auto own = command(); !own.empty()) {
    if (is_program(own.front())) return fault_of_account();
    return fmt::format(
        "the screen locker '{}' is no program that can be run: install it, or give --locker, with "
        "each argument as a --locker-arg",
        own.front());
  }
  if (auto fault = fault_of_account()) return fault;
  saver_.step();
  return fault_of_lock_settings(Display::of_session(session_), saver_.name());
}

bool Screen::has_rival() const {
  return !command().empty() && LockerProgram::is_running(Display::of_session(session_));
}

void Screen::ask(Logind* logind) {
  const Display display = Display::of_session(session_);
  const bool failed = program_ && program_->cannot_lock();
  if (program_) {
    // A desktop may tell of its display only after the first try.
    program_->move_to(display);
  } else if (auto own = LockerProgram::command_for(settings_, display); !own.empty()) {
    program_.emplace(std::move(own), session_, display, output_, of_program_).step();
  }
  // Beside a locker of ours that works, swayidle would hear logind and start a second one.
  if (!program_ || failed) ask_desktop(logind);
}

void Screen::ask_desktop(Logind* logind) {
  if (logind != nullptr) logind->ask_to_lock(session_);
  saver_.ask();
}

void Screen::lock_and_confirm(Logind* logind) {
  signs();
  if (is_kept_locked(session_).value_or(false)) return;
  if (program_) program_->hurry();
  ask(logind);
  if (!comes_to_be_locked(logind)) throw ActionError(unanswered());
}

bool Screen::comes_to_be_locked(Logind* logind) {
  const auto is_locked = [&] {
    if (const auto login = logind != nullptr ? logind->find(session_) : std::nullopt) {
      const auto news = logind->news();
      for (const Logind::News item : news) hear(item);
      if (news.empty()) see(*login);
    }
    gather();
    // A fingerprint can end the lock between two looks.
    return is_covered() || std::ranges::count(signs_, Sign::opened) > 0 ||
           is_kept_locked(session_).value_or(false);
  };
  const auto deadline = Clock::now() + kLockerAnswersWithin;
  while (!is_locked()) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return true;
}

std::string Screen::unanswered() const {
  std::string cause =
      "its LockedHint stayed false. If no screen locker listens to logind, give one with --locker";
  if (!saver_.name().empty())
    cause = saver_.name() + " didn't answer. It must be running, with locking turned on";
  if (program_)
    cause = program_->failure().value_or("its locker is slow to start, or is none that we know");
  return fmt::format("session {} did not lock: {}", session_, cause);
}

void Screen::see(const Login& login) {
  saver_.step();
  note_hint(login.locked_hint);
  saver_.note_active(login.active);
}

void Screen::hear(Logind::News news) {
  using enum Logind::News;
  if (news == hint_set || news == hint_cleared) note_hint(news == hint_set);
  if (news == activated || news == deactivated) saver_.note_active(news == activated);
  if (news == told_to_unlock) saver_.note_unlock();
  if (news == told_to_lock && !program_ && !command().empty()) signs_.push_back(Sign::wanted);
  if (news == going_to_sleep && program_) program_->hurry();
}

void Screen::note_hint(bool locked) {
  if (std::exchange(hint_, locked) != locked)
    of_desktop_.push_back(locked ? Sign::covered : Sign::opened);
}

void Screen::lose_logind() {
  if (std::exchange(hint_, false)) of_desktop_.push_back(Sign::broken);
}

Signs Screen::signs() {
  gather();
  return std::exchange(signs_, {});
}

void Screen::gather() {
  saver_.step();
  if (program_ && !program_->step()) program_.reset();
  pass_on(of_desktop_, Cover::desktops);
  pass_on(of_program_, Cover::ours);
}

/// Only the locker that covered the screen can open it. Where we run one, no other counts.
void Screen::pass_on(Signs& heard, Cover whose) {
  for (const Sign sign : std::exchange(heard, {})) {
    if (sign == Sign::covered) {
      if (whose == Cover::desktops && (program_ || !command().empty())) continue;
      if (std::exchange(cover_, whose) != Cover::none) continue;
    } else if (sign != Sign::arrived) {
      if (cover_ != whose) continue;
      cover_ = Cover::none;
    }
    signs_.push_back(sign);
  }
}

}  // namespace samepulse::platform::desktop

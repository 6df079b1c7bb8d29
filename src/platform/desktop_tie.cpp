#include "platform/desktop_tie.hpp"

#include <algorithm>
#include <utility>

#include "platform/quiet_thread.hpp"

namespace samepulse::platform {
namespace {

using session::Reason;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kTick(50);
/// A logind that has died sends no signal, so it is also asked.
constexpr seconds kPollEvery(1);
constexpr milliseconds kReconnectEvery(500);
/// A locker that works but sets no hint must leave its user the time to stop us.
constexpr seconds kLongestPatience(60);

}  // namespace

DesktopTie::DesktopTie(std::unique_ptr<Logind> logind, Listener listener)
    : logind_(std::move(logind)),
      session_(logind_->session()),
      listener_(std::move(listener)),
      thread_(quiet_thread([this] { work(); })) {}

DesktopTie::~DesktopTie() {
  stopping_ = true;
  thread_.join();
}

void DesktopTie::work() {
  delay_sleep();
  while (!stopping_ && !ended_) {
    try {
      if (!logind_) connect();
      if (logind_) step();
    } catch (const ActionError& error) {
      lose_logind(error.what());
    }
  }
  if (!ended_) lock_at_exit();
}

void DesktopTie::step() {
  if (Clock::now() >= poll_at_) {
    const bool locked = logind_->is_locked();
    // Signals that came before the answer are older than it, and those after it are newer.
    const auto news = logind_->news(milliseconds(0));
    for (const Logind::News item : news) hear(item);
    if (news.empty() || !locked_) note_hint(locked);
    poll_at_ = Clock::now() + kPollEvery;
  }
  for (const Logind::News item : logind_->news(kTick)) hear(item);

  if (lock_asked_.exchange(false)) owe_lock();
  if (debt_) settle_debt();
  if (going_to_sleep_ && (!debt_ || debt_->reported)) logind_->allow_sleep();
  lost_ = false;
}

void DesktopTie::connect() {
  std::this_thread::sleep_for(kReconnectEvery);
  try {
    logind_ = std::make_unique<Logind>(session_);
  } catch (const NoSuchSession&) {
    ended_ = true;
    listener_.ended("session " + session_ + " has ended");
    return;
  }
  going_to_sleep_ = false;
  poll_at_ = {};
  delay_sleep();
}

void DesktopTie::delay_sleep() {
  try {
    logind_->delay_sleep();
  } catch (const ActionError& error) {
    listener_.trouble(std::string("a suspend may not wait for the lock: ") + error.what());
  }
}

void DesktopTie::hear(Logind::News news) {
  switch (news) {
    case Logind::News::locked:
    case Logind::News::unlocked:
      note_hint(news == Logind::News::locked);
      break;
    case Logind::News::going_to_sleep:
      going_to_sleep_ = true;
      lock_because(Reason::machine_sleeps);
      break;
    case Logind::News::awake:
      going_to_sleep_ = false;
      // An unlock in the last moment before the sleep must not outlast it.
      if (locked_ != true) lock_because(Reason::machine_sleeps);
      delay_sleep();
      break;
  }
}

void DesktopTie::note_hint(bool locked) {
  if (std::exchange(locked_, locked) == locked) return;
  if (locked) {
    debt_.reset();
    listener_.locked(Reason::screen_locked);
  } else if (!debt_) {
    listener_.unlocked();
  }
}

void DesktopTie::lock_because(Reason reason) {
  owe_lock();
  listener_.locked(reason);
}

void DesktopTie::owe_lock() {
  debt_ = Debt{Clock::now()};
}

void DesktopTie::settle_debt() {
  if (Clock::now() < debt_->ask_at) return;
  if (std::exchange(debt_->asked, true)) {
    if (!std::exchange(debt_->reported, true)) listener_.trouble(logind_->unanswered());
    debt_->patience = std::min<Clock::duration>(2 * debt_->patience, kLongestPatience);
  }
  logind_->ask_to_lock();
  debt_->ask_at = Clock::now() + debt_->patience;
  if (locked_ == true) debt_.reset();
}

/// Unlocks may go unseen from here on, so the session is locked as soon as logind is back.
void DesktopTie::lose_logind(const std::string& cause) {
  logind_.reset();
  locked_.reset();
  if (std::exchange(lost_, true)) return;
  lock_because(Reason::logind_lost);
  listener_.trouble(cause + "; session " + session_ + " will be locked when logind answers");
}

void DesktopTie::lock_at_exit() {
  try {
    // The connection may have died unnoticed, so this takes a new one.
    Logind(session_).lock_and_confirm();
  } catch (const ActionError& error) {
    listener_.trouble(error.what());
  }
  logind_.reset();
}

}  // namespace samepulse::platform

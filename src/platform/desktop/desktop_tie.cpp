#include "platform/desktop/desktop_tie.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "platform/quiet_thread.hpp"

namespace samepulse::platform::desktop {
namespace {

using session::Reason;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kTick(50);
/// A logind that has died sends no signal, so it is also asked.
constexpr seconds kPollEvery(1);
constexpr milliseconds kReconnectEvery(500);
/// A locker that works but gives no sign must leave its user the time to stop us.
constexpr seconds kLongestPatience(60);

}  // namespace

DesktopTie::DesktopTie(std::unique_ptr<Logind> logind, Settings settings, int output,
                       Listener listener, Follower follower)
    : logind_(std::move(logind)),
      settings_(std::move(settings)),
      output_(output),
      listener_(std::move(listener)),
      follower_(std::move(follower)),
      thread_(quiet_thread([this] { work(); })) {}

DesktopTie::~DesktopTie() {
  stopping_ = true;
  thread_.join();
}

void DesktopTie::work() {
  delay_sleep();
  do {
    // A locker of our own goes on being tended while logind is lost.
    for (const auto part : {&DesktopTie::follow_logind, &DesktopTie::tend_screen}) {
      try {
        (this->*part)();
      } catch (const ActionError& error) {
        lose_logind(error.what());
      }
    }
    if (logind_) lost_ = false;
  } while (!stopping_ && !ended_);
  if (!ended_) lock_at_exit();
}

void DesktopTie::connect() {
  std::this_thread::sleep_for(kTick);
  if (Clock::now() < poll_at_) return;
  logind_ = std::make_unique<Logind>();
  going_to_sleep_ = false;
  if (debt_) owe_lock();
  delay_sleep();
}

void DesktopTie::delay_sleep() {
  try {
    logind_->delay_sleep();
  } catch (const ActionError& error) {
    listener_.trouble(std::string("a suspend may not wait for the lock: ") + error.what());
  }
}

void DesktopTie::follow_logind() {
  if (!logind_) connect();
  if (!logind_) return;
  if (Clock::now() >= poll_at_) {
    const auto login = choose_session();
    const auto news = logind_->news();
    hear(news);
    if (login) logind_->follow(*login);
    if (!has_begun_ || (login ? login->id : "") != (screen_ ? screen_->session() : "")) {
      switch_to(login);
    } else if (login && news.empty()) {
      // Signals that came before the answer are older than it, and those after it are newer.
      screen_->see(*login);
    }
    poll_at_ = Clock::now() + kPollEvery;
  }
  hear(logind_->news(kTick));
}

std::optional<Login> DesktopTie::choose_session() {
  if (const std::string& named = *settings_.session; !named.empty()) {
    auto login = logind_->find(named);
    ended_ = !login;
    if (ended_) listener_.ended("session " + named + " has ended");
    return login;
  }
  const auto desktops = logind_->desktops(screen_ ? screen_->session() : "");
  std::erase_if(left_, [&](const auto& left) {
    return std::ranges::count(desktops, left.first, &Login::id) == 0;
  });
  if (desktops.empty()) return std::nullopt;
  // By the time that their turn comes, their login is long past.
  for (const Login& other : std::span(desktops).subspan(1)) marks_.mark(other.id);
  return desktops.front();
}

/// A new session began with a password, but neither going back to an old one nor a guard's restart
/// takes one.
void DesktopTie::switch_to(const std::optional<Login>& login) {
  if (screen_ || !login) listener_.locked(Reason::no_desktop);
  if (screen_) leave();
  has_begun_ = true;
  debt_.reset();
  lock_asked_ = false;
  follower_(login ? login->id : "", false);
  if (!login) return;
  const bool is_new = marks_.mark(login->id);
  auto left = left_.extract(login->id);
  screen_ =
      left ? std::move(left.mapped()) : std::make_unique<Screen>(settings_, login->id, output_);
  if (screen_->is_covered()) follower_(login->id, true);
  if (!is_new) owe_lock();
  screen_->see(*login);
  take_signs();
  const bool is_login = !debt_ && !lost_ && !screen_->has_rival();
  is_login ? open() : lock_because(Reason::screen_locked);
}

/// Where a session has no screen of its own, our locker would come up on the next one's.
void DesktopTie::leave() {
  const std::string id = screen_->session();
  const auto login = logind_->find(id);
  if (login && !login->closing && (login->graphical || Display::is_seen_in(id)))
    screen_->ask(nullptr);
  if (!screen_->runs_locker()) logind_->ask_to_lock(id);
  if (auto screen = std::move(screen_); screen->runs_locker()) left_[id] = std::move(screen);
}

void DesktopTie::hear(const std::vector<Logind::News>& news) {
  for (const Logind::News item : news) {
    if (screen_) screen_->hear(item);
    take_signs();
    if (item == Logind::News::going_to_sleep) {
      going_to_sleep_ = true;
      lock_because(Reason::machine_sleeps);
    } else if (item == Logind::News::awake) {
      going_to_sleep_ = false;
      // An unlock in the last moment before the sleep must not outlast it.
      if (screen_ && !screen_->is_covered()) lock_because(Reason::machine_sleeps);
      delay_sleep();
    }
  }
}

void DesktopTie::tend_screen() {
  if (lock_asked_.exchange(false)) owe_lock();
  take_signs();
  // This runs a locker again that has crashed.
  for (const auto& [id, screen] : left_) screen->signs();
  if (debt_) settle_debt();
  if (logind_ && going_to_sleep_ && (!debt_ || debt_->reported)) logind_->allow_sleep();
}

void DesktopTie::take_signs() {
  if (!screen_) return;
  for (const Sign sign : screen_->signs()) {
    if (sign != Sign::arrived) follower_(screen_->session(), sign == Sign::covered);
    switch (sign) {
      case Sign::covered:
        // A lock that isn't the answer to ours may have a grace time, which asking ends.
        if (debt_ && debt_->asked && Clock::now() < *debt_->asked + kLockerAnswersWithin) {
          debt_.reset();
        } else {
          owe_lock();
        }
        listener_.locked(Reason::screen_locked);
        break;
      case Sign::opened:
        if (!debt_) open();
        break;
      case Sign::broken:
        owe_lock();
        if (logind_) listener_.trouble("the screen locker went away without a password");
        break;
      case Sign::arrived:
        if (debt_) owe_lock();
        // A saver may start after the guard, and only then is it known whose settings count.
        if (const auto fault = screen_->fault()) listener_.ended(*fault);
        break;
      case Sign::wanted:
        lock_because(Reason::screen_locked);
        break;
    }
  }
}

void DesktopTie::open() {
  const auto fault = screen_->fault();
  fault ? listener_.ended(*fault) : listener_.unlocked();
}

void DesktopTie::lock_because(Reason reason) {
  owe_lock();
  listener_.locked(reason);
}

void DesktopTie::owe_lock() {
  if (screen_) debt_ = Debt{Clock::now()};
}

void DesktopTie::settle_debt() {
  if (Clock::now() < debt_->ask_at) return;
  if (debt_->asked) {
    if (!std::exchange(debt_->reported, true)) listener_.trouble(screen_->unanswered());
    debt_->patience = std::min<Clock::duration>(2 * debt_->patience, kLongestPatience);
  }
  screen_->ask(logind_.get());
  debt_->asked = Clock::now();
  debt_->ask_at = Clock::now() + debt_->patience;
  // A screen that opened before it had our lock may have done so in its grace time.
  if (logind_) hear(logind_->news());
  take_signs();
  if (screen_->is_covered() && debt_ && debt_->asked) debt_.reset();
}

/// Unlocks may go unseen from here on, so the session is locked as soon as logind is back.
void DesktopTie::lose_logind(const std::string& cause) {
  logind_.reset();
  poll_at_ = Clock::now() + kReconnectEvery;
  if (screen_) screen_->lose_logind();
  if (std::exchange(lost_, true)) return;
  lock_because(Reason::logind_lost);
  listener_.trouble("logind is lost: " + cause + "; the session will be locked when it answers");
}

void DesktopTie::lock_at_exit() {
  if (!screen_) return;
  std::optional<Logind> fresh;
  try {
    // The connection may have died unnoticed. It holds a suspend back until the end.
    fresh.emplace();
  } catch (const ActionError& error) {
    listener_.trouble(error.what());
  }
  try {
    screen_->lock_and_confirm(fresh ? &*fresh : nullptr);
    // Whoever starts the next guard by hand has unlocked the screen. A unit starts it regardless.
    if (!is_a_units_own(::getpid())) marks_.clear(screen_->session());
  } catch (const ActionError& error) {
    listener_.trouble(error.what());
  }
  logind_.reset();
}

}  // namespace samepulse::platform::desktop

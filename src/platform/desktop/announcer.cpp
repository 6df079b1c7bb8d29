#include "platform/desktop/announcer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "platform/desktop/user_manager.hpp"

namespace samepulse::platform::desktop {

using session::Reason;
using session::State;

namespace {

/// A systemd that doesn't answer is no reason not to guard.
std::string own_unit() try { return unit_of(::getpid()); } catch (const ActionError&) {
  return {};
}

std::string last_words(const std::string& failure, const std::string& unit) {
  if (failure.empty())
    return "Nothing locks the screen when you leave. `samepulse start` starts it.";
  if (unit.empty()) return failure + ".";
  return fmt::format(
      "{}.\nIts unit tries again and locks every 30 s, until `systemctl --user stop {}`.", failure,
      unit);
}

}  // namespace

Announcer::Announcer(Settings settings, std::function<void()> stop)
    : settings_(std::move(settings)), notifier_(std::move(stop)) {
  last_session_ = status_.session = settings_.session.value_or("");
  status_.device = settings_.device;
  if (settings_.session) status_.unit = own_unit();
}

Announcer::~Announcer() {
  const std::string why =
      why_it_ends_.empty() ? std::string(describe(Reason::stopped)) : why_it_ends_;
  journal_.end(where(), why);
  status_.trouble = why_it_ends_;
  if (settings_.session) file_.write(status_);
  const Notice off{"The guard is off", last_words(why_it_ends_, status_.unit), true};
  notifier_.show(status_.session.empty() ? std::nullopt : std::optional(off));
}

void Announcer::change(const std::string& device, const session::Event& event) {
  const std::scoped_lock lock(mutex_);
  event_ = event;
  if (event.state == State::locked) {
    lacked_sensor_ = event.reason != Reason::screen_locked && status_.state == "enrolling";
  } else {
    lock_trouble_.clear();
  }
  status_.device = device;
  status_.state = name(event.state);
  status_.code = code(event.reason);
  status_.reason = describe(event.reason);
  status_.since = std::to_string(std::time(nullptr));
  journal_.change(where(), event.state, event.reason);
  publish();
}

void Announcer::follow(const std::string& session, bool locked) {
  const std::scoped_lock lock(mutex_);
  status_.session = session;
  if (!session.empty()) last_session_ = session;
  status_.screen = session.empty() ? "" : locked ? "locked" : "open";
  if (locked) lock_trouble_.clear();
  publish();
}

void Announcer::trouble(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  journal_.trouble(where(), text);
  if (status_.screen == "open") lock_trouble_ = text;
  publish();
}

void Announcer::advise(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  advice_ = text;
  publish();
}

void Announcer::explain_end(const std::string& why) {
  const std::scoped_lock lock(mutex_);
  why_it_ends_ = why;
}

void Announcer::flush() {
  const std::scoped_lock lock(mutex_);
  journal_.flush();
}

void Announcer::publish() {
  status_.trouble = lock_trouble_.empty() ? advice_ : lock_trouble_;
  if (settings_.session) file_.write(status_);
  // Without a device, the events are those of every wearable of a service.
  if (!settings_.device.empty()) notifier_.show(notice());
}

std::optional<Notice> Announcer::notice() const {
  if (event_.state == State::doubt && event_.reason == Reason::link_lost)
    return Notice{"The sensor is out of reach", "Come back, or the screen will lock.", true};
  if (event_.state == State::doubt) {
    return Notice{"Hold still",
                  fmt::format("The screen will lock unless your pulse is recognised: {}.",
                              describe(event_.reason)),
                  true};
  }
  if (!settings_.session || event_.state == State::trusted) return std::nullopt;
  if (event_.state == State::locked) {
    if (lock_trouble_.empty()) return std::nullopt;
    return with_way_out({"The screen is not locked", lock_trouble_ + ".", true});
  }
  const double within_s = std::min(settings_.enrol_within_s, session::Deadlines{}.worn_within);
  return with_way_out(
      {advice_.empty() ? "Learning your pulse" : "The sensor can't be read",
       fmt::format(
           "{}Wear the sensor and keep still. Without it, the screen locks within {:.0f} s.",
           advice_.empty() ? "" : advice_ + ".\n", within_s),
       lacked_sensor_ || !advice_.empty()});
}

Notice Announcer::with_way_out(Notice notice) const {
  notice.offers_stop = settings_.may_stop;
  notice.body +=
      settings_.may_stop
          ? "\nTo work without the guard, stop it (`samepulse stop`) and unlock once more."
          : "\nOnly your administrator can turn the guard off.";
  return notice;
}

}  // namespace samepulse::platform::desktop

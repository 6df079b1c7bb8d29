#include "eval/guard_trials.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/session/second_pulse.hpp"

namespace samepulse::eval {
namespace {

using session::State;

/// An authenticator, with the sensor's part in a duty cycle and a note of what it says.
class Device {
 public:
  Device(const Staging& staging, Sensor sensor, const Makers& make, Story& story)
      : authenticator({.make_recogniser = make.recogniser,
                       .on_event = [this](const session::Event& event) { hear(event); },
                       .logs_in_again = staging.until == Staging::Until::end},
                      sensor),
        story_(story) {
    authenticator.log_in(staging.script.start_s());
  }

  [[nodiscard]] bool is_dark(const Duty& duty, double time_s) const {
    return enrolled_s_ && std::fmod(time_s - *enrolled_s_, duty.on_s + duty.off_s) >= duty.on_s;
  }

  [[nodiscard]] bool has_reached(Staging::Until until) const {
    if (authenticator.state() == State::locked) return until != Staging::Until::end;
    return until == Staging::Until::trust && authenticator.state() == State::trusted;
  }

  session::Authenticator authenticator;

 private:
  void hear(const session::Event& event) {
    story_.events.push_back(event);
    if (event.state == State::locked) enrolled_s_.reset();
    if (event.state == State::trusted && !enrolled_s_) enrolled_s_ = event.time_s;
  }

  Story& story_;
  std::optional<double> enrolled_s_;
};

/// The second device, linked to the guarded one.
class Beside {
 public:
  Beside(const Staging& staging, const SecondDevice& second, const Makers& make, Device& guarded,
         Story& story)
      : device(staging, second.track->sensor(), make, story),
        second_(second),
        next_(second.track->index_at(staging.script.start_s() - second.shift_s)),
        matcher_(make.matcher()),
        link_(*matcher_, guarded.authenticator, device.authenticator) {}

  void play_until(double time_s, const Tap& tap) {
    for (; next_ < second_.track->size(); ++next_) {
      Frame frame = second_.track->frame(next_);
      frame.time_s += second_.shift_s;
      if (frame.time_s >= time_s) return;
      if (tap) tap(frame, true);
      device.authenticator.push(frame);
    }
  }

  Device device;

 private:
  SecondDevice second_;
  std::size_t next_;
  std::unique_ptr<match::Matcher> matcher_;
  session::SecondPulse link_;
};

}  // namespace

Sensor Staging::sensor() const {
  Sensor sensor = script.wearer.track->sensor();
  if (duty) sensor.longest_pause_s = duty->off_s;
  return sensor;
}

session::Event Story::at(double time_s) const {
  session::Event last;
  for (const session::Event& event : events) {
    if (event.time_s <= time_s) last = event;
  }
  return last;
}

std::optional<session::Event> Story::next(State state, double after_s) const {
  for (const session::Event& event : events) {
    if (event.time_s > after_s && event.state == state) return event;
  }
  return std::nullopt;
}

Stories play(const Staging& staging, const Makers& make, const Tap& tap) {
  Stories stories;
  Device guarded(staging, staging.sensor(), make, stories.guarded);
  const auto beside = staging.second ? std::make_unique<Beside>(staging, *staging.second, make,
                                                                guarded, stories.second)
                                     : nullptr;
  bool stopped = false;
  for_each_frame(staging.script, [&](Frame frame) {
    if (beside) beside->play_until(frame.time_s, tap);
    if (staging.duty && guarded.is_dark(*staging.duty, frame.time_s)) frame.pulse.fill(NAN);
    if (tap) tap(frame, false);
    guarded.authenticator.push(frame);
    stopped = !tap && guarded.has_reached(staging.until) &&
              (!beside || beside->device.has_reached(staging.until));
    return !stopped;
  });
  if (!stopped) guarded.authenticator.advance(staging.script.end_s());
  // A copy, since parting the two devices may add events that are no part of the trial.
  return {stories.guarded, stories.second};
}

Followed sum_up(const Story& story, const Script& script) {
  Followed result;
  session::Event last{script.start_s()};
  const auto count_time = [&](double until_s) {
    const double seconds = std::max(0.0, until_s - last.time_s);
    if (last.state != State::locked) result.seconds += seconds;
    if (last.state != State::locked && result.enrolled_after_s) result.enrolled_s += seconds;
    if (last.state == State::trusted) result.trusted_s += seconds;
  };
  for (const session::Event& event : story.events) {
    count_time(event.time_s);
    last = event;
    if (event.state == State::locked) result.locks.push_back(event.reason);
    if (event.state == State::doubt) ++result.doubts;
    if (event.state == State::trusted && !result.enrolled_after_s)
      result.enrolled_after_s = event.time_s - script.start_s();
  }
  count_time(script.end_s());
  return result;
}

Outcome outcome_of(const Story& story, double join_s, double away_s) {
  const State state = story.at(join_s).state;
  Outcome outcome{.counts = state == State::trusted || state == State::doubt,
                  .lock = story.next(State::locked, join_s)};
  if (outcome.lock) outcome.lock->time_s -= join_s;
  if (story.at(join_s + away_s).state == State::trusted) {
    outcome.regained_s = away_s;
  } else if (const auto back = story.next(State::trusted, join_s + away_s)) {
    outcome.regained_s = back->time_s - join_s;
  }
  return outcome;
}

bool tells_of_a_hole(const Story& story, double after_s) {
  using enum session::Reason;
  // A hole that comes in doubt shows only in the lock that follows, and so does a sign of wear.
  session::Reason before = opened;
  return std::ranges::any_of(story.events, [&](const session::Event& event) {
    const bool was_off_skin = std::exchange(before, event.reason) == off_skin;
    return event.time_s > after_s && (event.reason == hole || event.reason == no_signal ||
                                      (event.reason == unrecognised_after_hole && !was_off_skin));
  });
}

}  // namespace samepulse::eval

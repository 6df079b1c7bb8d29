#include "jobs/second_device.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/match/methods.hpp"
#include "io/input_error.hpp"

namespace samepulse::jobs {

SecondDevice::SecondDevice(Recording second, io::Source& first, const Guarding& guarding, Note note)
    : recording_(std::move(second)),
      note_(std::move(note)),
      models_(models::Job::match, models::Method::standard, {}),
      matcher_(match::make_matcher(models_.only(), guarding.security)),
      authenticator_({.make_recogniser = guarding.make_recogniser,
                      .on_event = [this](const session::Event& event) { hear(event); },
                      .logs_in_again = guarding.keep_going},
                     recording_.source->info().sensor()) {
  seek_overlap(first);
}

void SecondDevice::read_next() {
  next_ = recording_.source->next();
  if (next_) next_->time_s += recording_.shift_s;
}

void SecondDevice::seek_overlap(io::Source& first) {
  const auto refuse = [this](const char* how, double apart_s) {
    throw io::InputError(fmt::format("{}: no overlap: {}; align the clocks with --offset",
                                     recording_.name, fmt::format(fmt::runtime(how), apart_s)));
  };
  read_next();
  if (!next_) throw io::InputError(recording_.name + ": has no samples");
  std::optional<Frame> frame = first.next();
  if (!frame) return;
  start_s_ = frame->time_s;
  while (next_->time_s < start_s_) {
    const double last_s = next_->time_s;
    read_next();
    if (!next_) refuse("it ends {:.1f} s before the first recording begins", start_s_ - last_s);
  }
  while (frame->time_s < next_->time_s) {
    const double last_s = frame->time_s;
    frame = first.next();
    if (!frame) refuse("it begins {:.1f} s after the first recording ends", next_->time_s - last_s);
  }
}

void SecondDevice::link(session::Authenticator& first, double start_s) {
  const double moved_s = start_s - std::exchange(start_s_, start_s);
  recording_.shift_s += moved_s;
  next_->time_s += moved_s;
  link_.emplace(*matcher_, first, authenticator_);
}

void SecondDevice::follow(double now_s) {
  while (next_ && next_->time_s + next_->delay_s <= now_s) {
    const Frame frame = *next_;
    if (!std::exchange(logged_in_, true)) authenticator_.log_in(frame.time_s);
    authenticator_.push(frame);
    compared_ = compared_ || !std::isnan(authenticator_.witnesses().second_s);
    read_next();
    if (next_) continue;
    note_(fmt::format("{}: the second device's recording ended at {:.1f} s", recording_.name,
                      frame.time_s - start_s_));
    authenticator_.disconnect(frame.time_s, session::Reason::stream_ended);
  }
  // Its deadlines pass during its holes too.
  if (next_ && next_->time_s > now_s + kMaxBridgedGapS) authenticator_.advance(now_s);
}

void SecondDevice::hear(const session::Event& event) const {
  if (event.state != session::State::locked || !next_) return;
  note_(fmt::format("{}: the second device locked at {:.1f} s: {}", recording_.name,
                    event.time_s - start_s_, describe(event.reason)));
}

void SecondDevice::finish() const {
  if (compared_) return;
  note_(recording_.name +
        ": the two pulses were never compared: they were not both enrolled and "
        "clear for long enough");
}

}  // namespace samepulse::jobs

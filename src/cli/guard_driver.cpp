#include "cli/guard_driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/json_line.hpp"
#include "platform/host_clock.hpp"
#include "platform/stream_clock.hpp"

namespace samepulse::cli {

using session::State;

GuardDriver::GuardDriver(const Options& options, GuardActions& actions)
    : actions_(actions),
      tied_(actions.settings().session.has_value()),
      ends_at_lock_(!tied_ && !options.guarding.keep_going),
      options_(options),
      authenticator_({.make_recogniser = options.guarding.make_recogniser,
                      .on_event = [this](const session::Event& event) { hear(event); },
                      .logs_in_again = options.guarding.keep_going}),
      host_s_(platform::boot_time_s()) {}

void GuardDriver::follow_recording(io::Source& source) {
  authenticator_.connect(source.info().sensor());
  const auto take = [this](const Frame& frame) { return tick() && push(frame); };
  auto run = source.next_run();
  while (!run.empty() && std::ranges::all_of(run, take)) run = source.next_run();
}

GuardDriver::LiveEnd GuardDriver::follow_live(platform::SourceReader::Open open,
                                              double first_frame_within_s) {
  constexpr std::chrono::milliseconds kTick(100);
  const auto reader = platform::SourceReader::start(std::move(open));
  // This clock runs on through a suspend, so that one is a silence.
  const double began_s = platform::boot_time_s();
  platform::StreamClock clock;
  while (true) {
    const auto delivery = reader->take(kTick);
    const double host_s = platform::boot_time_s() - began_s;
    if (!tick()) return LiveEnd::stopped;
    if (delivery.info) authenticator_.connect(delivery.info->sensor());
    for (const Frame& frame : delivery.frames) {
      if (!push(clock.place(frame, host_s))) return LiveEnd::stopped;
    }
    if (clock.was_held_back()) lock(session::Reason::no_signal);
    if (delivery.failure) std::rethrow_exception(delivery.failure);
    if (!clock.started()) {
      if (delivery.ended || host_s > first_frame_within_s) return LiveEnd::no_data;
    } else if (delivery.ended) {
      return clock.is_racing(host_s) ? LiveEnd::recording_ended : LiveEnd::stream_closed;
    } else if (!advance(clock.tick(host_s))) {
      return LiveEnd::stopped;
    }
  }
}

void GuardDriver::disconnect(session::Reason reason) {
  authenticator_.disconnect(now_s_, reason);
  if (std::exchange(shift_s_, std::nullopt)) host_s_ = platform::boot_time_s();
}

bool GuardDriver::push(const Frame& frame) {
  const double known_s = frame.time_s + frame.delay_s;
  if (!shift_s_) shift_s_ = tied_ ? now_s_ - known_s : 0;
  if (!first_frame_s_) {
    first_frame_s_ = frame.time_s + *shift_s_;
    if (!tied_) authenticator_.log_in(now_s_ = frame.time_s);
    if (second_) second_->link(authenticator_, *first_frame_s_);
  }
  now_s_ = std::max(now_s_, known_s + *shift_s_);
  if (second_) second_->follow(now_s_);
  Frame shifted = frame;
  shifted.time_s += *shift_s_;
  authenticator_.push(shifted);
  trace_if_due();
  return goes_on();
}

bool GuardDriver::advance(double now_s) {
  now_s_ = std::max(now_s_, now_s + *shift_s_);
  authenticator_.advance(now_s_);
  trace_if_due();
  return goes_on();
}

bool GuardDriver::tick() {
  if (tied_ && !shift_s_) {
    const double host_s = platform::boot_time_s();
    now_s_ += host_s - std::exchange(host_s_, host_s);
    authenticator_.advance(now_s_);
    trace_if_due();
  }
  using enum GuardActions::News::Kind;
  for (const auto& [kind, reason] : actions_.take_news()) {
    if (kind == unlocked) {
      authenticator_.unlock_desktop(now_s_, actions_.settings().enrol_within_s);
      continue;
    }
    lock(reason);
    // A screen that is locked at the start is worth a line too.
    if (kind == locked && !has_printed_) hear({now_s_, State::locked, reason});
    stopped_ = stopped_ || kind == stop;
  }
  return goes_on();
}

terminal::Exit GuardDriver::finish(const std::string& input,
                                   const std::optional<std::string>& trouble) const {
  if (second_) second_->finish();
  if (was_trusted_ && lock_) return terminal::Exit::refused;
  if (authenticator_.state() == State::trusted) return terminal::Exit::ok;
  if (was_trusted_) {
    terminal::print_message(input + ": it ended in doubt");
    return terminal::Exit::undecided;
  }
  const std::string cause(
      lock_ ? describe(*lock_)
            : "it ended before there was enough clean pulse: too short, or no pulse");
  terminal::print_message(fmt::format("{}: never enrolled: {}", input, trouble.value_or(cause)));
  return terminal::Exit::undecided;
}

/// The action comes first, since printing may fail or wait.
void GuardDriver::hear(const session::Event& event) {
  actions_.act_on(event);
  if (event.state == State::locked) lock_ = event.reason;
  was_trusted_ = was_trusted_ || event.state == State::trusted;
  has_printed_ = true;
  trace(event);
  print(event);
}

void GuardDriver::print(const session::Event& event) const {
  const double since_s = rounded(since_first_frame_s(event.time_s));
  const std::string state(name(event.state));
  const std::string reason(describe(event.reason));
  terminal::print_result(options_.json
                             ? json_line({{"time_s", since_s},
                                          {"state", state},
                                          {"reason", reason},
                                          {"code", std::string(code(event.reason))},
                                          {"opened_by", std::string(name(event.opened_by))}})
                             : fmt::format("{:8.1f} s  {:<9}  {}", since_s, state, reason));
}

double GuardDriver::since_first_frame_s(double time_s) const {
  return time_s - first_frame_s_.value_or(time_s);
}

void GuardDriver::trace(const session::Event& event) const {
  if (options_.trace == nullptr) return;
  Moment moment{since_first_frame_s(event.time_s), event.state, event.reason,
                authenticator_.witnesses()};
  moment.witnesses.second_s = since_first_frame_s(moment.witnesses.second_s);
  if (second_) moment.second_state = second_->state();
  options_.trace->add(moment);
}

void GuardDriver::trace_if_due() const {
  if (options_.trace != nullptr && has_printed_ && goes_on() &&
      options_.trace->is_due(since_first_frame_s(now_s_)))
    trace({now_s_, authenticator_.state(), authenticator_.standing().reason});
}

}  // namespace samepulse::cli

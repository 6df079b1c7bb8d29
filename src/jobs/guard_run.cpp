#include "jobs/guard_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/guard/methods.hpp"

namespace samepulse::jobs {
namespace {

using session::State;

Guarding guarding_of(const GuardSettings& settings, const models::ModelSet& models) {
  require_paper_for(settings.paper, models.method() == models::Method::paper);
  const match::Security security = security_for(settings.security, models.method());
  return {[&model = models.only(), paper = settings.paper, security] {
            return guard::make_recogniser(model, paper, security);
          },
          security, settings.keep_going};
}

/// A pulse always beats with itself, so it would vouch for anyone.
bool have_the_same_samples(io::Source& first, io::Source& second) {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (bool any = false;; any = true) {
    const auto a = first.next();
    const auto b = second.next();
    if (!a || !b) return any && !a && !b;
    if (!std::ranges::equal(a->pulse, b->pulse, same)) return false;
  }
}

}  // namespace

GuardRun::GuardRun(const GuardSettings& settings, Listeners listeners, bool tied)
    : settings_(settings),
      listeners_(std::move(listeners)),
      tied_(tied),
      models_(settings.choice.load(models::Job::guard)),
      guarding_(guarding_of(settings, models_)),
      authenticator_({.make_recogniser = guarding_.make_recogniser,
                      .on_event = [this](const session::Event& event) { hear(event); },
                      .logs_in_again = settings.keep_going}) {}

void GuardRun::add_second(const eval::Input& first, const eval::Input& second) {
  const io::ReadOptions read = settings_.second.read(settings_.read);
  if (have_the_same_samples(*first.open(settings_.read, {settings_.camera}),
                            *second.open(read, {settings_.camera}))) {
    throw io::InputError(
        "--second names the first recording again: for two devices in one file, give --channel and "
        "--second-channel");
  }
  const auto own = first.open(settings_.read, {settings_.camera});
  auto source = second.open(read, {.method = settings_.camera, .note = listeners_.note});
  const double shift_s =
      eval::clock_shift_s(own->info(), source->info()) + settings_.second.offset_s.value_or(0);
  second_.emplace(SecondDevice::Recording{second.name, std::move(source), shift_s}, *own, guarding_,
                  listeners_.note);
}

void GuardRun::push(const Frame& frame) {
  if (!first_frame_s_) {
    first_frame_s_ = frame.time_s;
    if (!tied_) authenticator_.log_in(now_s_ = frame.time_s);
    if (second_) second_->link(authenticator_, frame.time_s);
  }
  now_s_ = std::max(now_s_, frame.time_s + frame.delay_s);
  if (second_) second_->follow(now_s_);
  authenticator_.push(frame);
  trace_if_due();
}

void GuardRun::advance(double now_s) {
  now_s_ = std::max(now_s_, now_s);
  authenticator_.advance(now_s_);
  trace_if_due();
}

void GuardRun::lock_desktop(session::Reason reason) {
  lock(reason);
  if (!has_told_) hear({now_s_, State::locked, reason});
}

GuardRun::Verdict GuardRun::finish(const std::string& input,
                                   const std::optional<std::string>& trouble) const {
  if (second_) second_->finish();
  if (was_trusted_ && lock_) return Verdict::locked;
  if (authenticator_.state() == State::trusted) return Verdict::trusted;
  if (was_trusted_) {
    listeners_.note(input + ": it ended in doubt");
    return Verdict::undecided;
  }
  const std::string cause(lock_ ? describe(*lock_)
                                : "it ended before there was enough clean pulse: too short, or no "
                                  "pulse. The default method needs 25 s of one");
  listeners_.note(fmt::format("{}: never enrolled: {}", input, trouble.value_or(cause)));
  return Verdict::undecided;
}

void GuardRun::hear(const session::Event& event) {
  if (listeners_.act) listeners_.act(event);
  if (event.state == State::locked) lock_ = event.reason;
  was_trusted_ = was_trusted_ || event.state == State::trusted;
  has_told_ = true;
  trace(event);
  listeners_.tell({since_first_frame_s(event.time_s), event.state, event.reason, event.opened_by});
}

double GuardRun::since_first_frame_s(double time_s) const {
  return time_s - first_frame_s_.value_or(time_s);
}

void GuardRun::trace(const session::Event& event) {
  if (!listeners_.trace) return;
  // A late batch can bring an event from before the time that was last told.
  traced_s_ = std::max(traced_s_, since_first_frame_s(event.time_s));
  Moment moment{traced_s_, event.state, event.reason, authenticator_.witnesses()};
  moment.witnesses.second_s = since_first_frame_s(moment.witnesses.second_s);
  if (second_) moment.second_state = second_->state();
  listeners_.trace(moment);
}

void GuardRun::trace_if_due() {
  if (listeners_.trace && has_told_ && goes_on() &&
      since_first_frame_s(now_s_) >= std::floor(traced_s_) + 1)
    trace({now_s_, authenticator_.state(), authenticator_.standing().reason});
}

}  // namespace samepulse::jobs

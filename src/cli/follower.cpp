#include "cli/follower.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/json_line.hpp"
#include "platform/serial_port.hpp"

namespace samepulse::cli {

using session::State;

Follower::Follower(Options options, GuardActions& actions)
    : options_(std::move(options)),
      actions_(actions),
      tied_(actions.settings().session.has_value()) {
  if (!tied_) login_at_s_ = platform::boot_time_s();
}

void Follower::begin(const io::SourceInfo& info) {
  start_ = session::SignalStart(info.sensor());
  has_frames_ = false;
  event_s_ = -HUGE_VAL;
  guard_.emplace(info.sensor(), options_.make_recogniser(),
                 [this](const session::Event& event) { hear(event); });
}

[[gnu::flatten]] bool Follower::push(const Frame& frame) {
  if (!first_s_) first_s_ = frame.time_s;
  now_s_ = frame.time_s + frame.delay_s;
  if (tied_) now_at_s_ = platform::boot_time_s();
  if (opens_a_session(frame)) {
    login_at_s_.reset();
    start_.forget();
    guard_->open(std::max(frame.time_s, event_s_));
  }

  guard_->push(frame);
  if (!in_session()) start_.moves(frame);
  return goes_on();
}

bool Follower::advance(double now_s) {
  guard_->advance(now_s);
  return goes_on();
}

bool Follower::tick() {
  using Kind = GuardActions::News::Kind;
  for (const auto& [kind, reason] : actions_.take_news()) {
    if (kind == Kind::unlocked) {
      login_at_s_ = platform::boot_time_s();
      continue;
    }
    // With nothing open, only the state at the start is worth a line.
    if (kind == Kind::locked && !in_session() && !login_at_s_ && !lock_)
      announce_lock(now_s_, reason, false);
    end_session(reason, kind == Kind::stop);
    stopped_ = stopped_ || kind == Kind::stop;
  }
  if (tied_ && login_at_s_ && platform::boot_time_s() > *login_at_s_ + session::kSignalWithinS)
    lock("no signal from the sensor after the unlock");
  return goes_on();
}

void Follower::lock(const std::string& reason) {
  end_session(reason, true);
}

void Follower::lose_source(const std::string& reason) {
  if (in_session()) lock(reason);
}

terminal::Exit Follower::finish(const std::string& input,
                                const std::optional<std::string>& trouble) const {
  if (enrolled_) return lock_ ? terminal::Exit::refused : terminal::Exit::ok;
  const std::string cause =
      lock_.value_or("it ended before there was enough clean pulse: too short, or no pulse");
  terminal::print_message(fmt::format("{}: never enrolled: {}", input, trouble.value_or(cause)));
  return terminal::Exit::undecided;
}

bool Follower::goes_on() const {
  return !stopped_ && (tied_ || options_.keep_going || !lock_);
}

bool Follower::in_session() const {
  return guard_ && guard_->state() != State::locked;
}

/// A flat line starts no session, unless it is where an untied stream begins.
bool Follower::opens_a_session(const Frame& frame) {
  const bool first = !std::exchange(has_frames_, true);
  if (!login_at_s_ && (!options_.keep_going || in_session())) return false;
  return start_.moves(frame) || (first && !tied_);
}

void Follower::end_session(const std::string& reason, bool act) {
  if (!std::exchange(login_at_s_, std::nullopt) && !in_session()) return;
  // While the stream is away, its time goes by the host's.
  double time_s = first_s_ ? now_s_ + platform::boot_time_s() - now_at_s_ : 0;
  if (in_session()) {
    ending_ = true;
    guard_->contact_lost(now_s_);
    ending_ = false;
    time_s = std::max(event_s_, tied_ ? time_s : now_s_);
  }
  announce_lock(time_s, reason, act);
}

void Follower::hear(const session::Event& event) {
  event_s_ = event.time_s;
  const std::string reason(describe(event.reason));
  if (event.state == State::locked) {
    if (!ending_) announce_lock(event.time_s, reason, true);
    return;
  }
  if (event.state == State::trusted) {
    enrolled_ = true;
    actions_.enrolled();
  }
  print(event.time_s, event.state, reason);
}

/// The action comes first, since printing may fail or wait.
void Follower::announce_lock(double time_s, const std::string& reason, bool act) {
  lock_ = reason;
  if (act) actions_.lock(reason);
  print(time_s, State::locked, reason);
}

void Follower::print(double time_s, State state, const std::string& reason) const {
  const double since_s = rounded(time_s - first_s_.value_or(time_s));
  const std::string word(name(state));
  terminal::print_result(options_.json
                             ? json_line({{"time_s", since_s}, {"state", word}, {"reason", reason}})
                             : fmt::format("{:8.1f} s  {:<9}  {}", since_s, word, reason));
}

}  // namespace samepulse::cli

// The rules:
//  - Only signal since each side's last break is compared, and only between enrolled sessions.
//  - Agreement lends each side the other's own recognition, and never one that was lent. So two
//    bands that go to a thief together last no longer than the better of them would alone.
//  - Evidence of two wearers gathers in a CUSUM, which a chance agreement must first pay off.
//  - A dispute is settled by agreement, or by a lock of the side that the other witnesses blame.
//    Nothing else settles it, so both lock at their sessions' deadline.
#include "core/session/second_pulse.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/signal/wipe.hpp"

namespace samepulse::session {
namespace {

/// Longer than `kLongestBatchS`, so that one round's room is enough for the side that is ahead.
constexpr double kRoundS = 15;
/// Frames on either side of a round help to fill its first and last cells.
constexpr double kEdgeS = kMaxBridgedGapS;
/// In log odds: the most that one round counts against, and the sum that is a dispute.
constexpr double kMostAgainst = 8;
constexpr double kDisputeAbove = 12;
/// A side lends its recognition while that alone would keep it trusted.
constexpr double kLendsForS = Deadlines{}.doubt_unrecognised;
/// By so much more suspicion, the shape tells which side has changed wearers.
constexpr double kBlamingSuspicion = 0.2;

}  // namespace

SecondPulse::Side::Side(Authenticator& authenticator, double rate_hz)
    : device(&authenticator),
      traces{signal::Trace(authenticator.sensor(), rate_hz, kRoundS),
             signal::Trace(authenticator.sensor(), rate_hz, kRoundS)} {}

bool SecondPulse::Side::takes_part() const {
  return session().state() != State::locked && !session().is_enrolling();
}

SecondPulse::SecondPulse(match::Matcher& matcher, Authenticator& first, Authenticator& second)
    : matcher_(matcher), sides_{Side(first, matcher.rate_hz()), Side(second, matcher.rate_hz())} {
  if (&first == &second || !first.current().guard || !second.current().guard)
    throw std::invalid_argument("a second pulse takes two connected sensors");
  for (const Side& side : sides_)
    side.device->companions_.reserve(side.device->companions_.size() + 1);
  for (const Side& side : sides_) side.device->companions_.push_back(this);
}

SecondPulse::~SecondPulse() {
  if (is_linked()) part(*sides_[0].device);
}

void SecondPulse::part(Authenticator& /*from*/) {
  for (Side& side : sides_) {
    std::erase(std::exchange(side.device, nullptr)->companions_, this);
    empty(side);
  }
  signal::keep_writes(this);
}

void SecondPulse::hear_lock(Authenticator& from) {
  Side& side = side_of(from);
  if (side.disputed && from.standing().reason == Reason::stranger) settle(other(side));
  side.disputed = false;
  against_ = 0;
  for (Side& each : sides_) empty(each);
}

void SecondPulse::hear(Authenticator& from, const Frame& frame) {
  Side& side = side_of(from);
  const bool stepped_back = frame.time_s <= std::exchange(side.heard_s, frame.time_s);
  // A login or a match may have put a new session in its place.
  if (!side.session().is_disputed()) side.disputed = false;
  if (stepped_back) round_s_ = agreed_s_ = -HUGE_VAL;
  if (!side.takes_part() || !other(side).takes_part()) return;
  if (frame.time_s >= round_s_ + 2 * kRoundS) begin_round(frame.time_s);

  const double unbroken_since_s = side.session().unbroken_since_s();
  if (std::exchange(side.unbroken_since_s, unbroken_since_s) != unbroken_since_s) empty(side);
  const double end_s = round_s_ + kRoundS;
  if (frame.time_s < end_s + kEdgeS) side.traces[0].push(frame);
  if (frame.time_s > end_s - kEdgeS) side.traces[1].push(frame);
  if (frame.time_s < end_s) {
    side.suspicion = side.guard().suspicion();
  } else if (other(side).heard_s >= end_s) {
    compare();
    next_round();
    for (const Side& each : sides_) {
      if (is_linked()) each.device->finish_call();
    }
  }
}

void SecondPulse::empty(Side& side) const {
  side.traces[0].begin(round_s_);
  side.traces[1].begin(round_s_ + kRoundS);
}

void SecondPulse::begin_round(double start_s) {
  round_s_ = start_s;
  for (Side& side : sides_) empty(side);
}

void SecondPulse::next_round() {
  round_s_ += kRoundS;
  for (Side& side : sides_) {
    std::swap(side.traces[0], side.traces[1]);
    side.traces[1].begin(round_s_ + kRoundS);
  }
}

void SecondPulse::compare() {
  for (const Side& side : sides_) {
    if (side.session().unbroken_since_s() != side.unbroken_since_s) return;
  }
  const signal::Trace& first = sides_[0].traces[0];
  const signal::Trace& second = sides_[1].traces[0];
  const std::size_t cells = first.channel(0).size();
  const match::Checkpoint checkpoint = matcher_.test(first, second, cells);
  signal::wipe_stack();
  matcher_.wipe();
  if (!checkpoint.log_odds) return;

  for (const Side& side : sides_) {
    side.device->second_score_ = *checkpoint.log_odds;
    side.device->second_s_ = round_s_ + kRoundS;
  }
  against_ = std::max(0.0, against_ - std::max(*checkpoint.log_odds, -kMostAgainst));
  if (checkpoint.reason == match::Reason::same_pulse && against_ == 0) {
    const match::Stretch stretch = match::longest_overlap(first, second, {0, cells});
    agree(round_s_ + static_cast<double>(stretch.first + stretch.count) / matcher_.rate_hz());
  } else if (against_ > kDisputeAbove) {
    against_ = kDisputeAbove;
    differ();
  }
}

bool SecondPulse::may_lend(const Side& lender, const Side& borrower) const {
  return lender.takes_part() && !lender.session().is_disputed() &&
         lender.session().self_recognised_s() > round_s_ + kRoundS - kLendsForS &&
         (lender.device->opened_by_ != Opening::password ||
          borrower.device->opened_by_ == Opening::password);
}

void SecondPulse::agree(double as_of_s) {
  // Or whoever took one band could end the dispute by taking the other.
  const bool broken = std::ranges::any_of(
      sides_, [&](const Side& side) { return side.disputed && side.unbroken_since_s > agreed_s_; });
  if (broken) return;
  agreed_s_ = as_of_s;
  for (Side& side : sides_) settle(side);
  for (Side& side : sides_) {
    const Side& lender = other(side);
    if (!may_lend(lender, side)) continue;
    // What has gathered since the round's end was not compared, and stands.
    side.guard().confirm(lender.suspicion +
                         std::max(0.0, side.guard().suspicion() - side.suspicion));
    const double now_s = side.device->now_s_;
    side.session().recognised(now_s,
                              now_s - std::min(as_of_s, lender.session().self_recognised_s()),
                              Reason::second_agrees);
  }
}

void SecondPulse::differ() {
  for (Side& side : sides_) {
    if (!std::exchange(side.disputed, true)) side.session().dispute(side.device->now_s_);
  }
  for (Side& side : sides_) {
    if (!is_to_blame(side, other(side))) continue;
    side.session().lock(side.device->now_s_, Reason::second_differs);
    return settle(other(side));
  }
}

bool SecondPulse::is_to_blame(const Side& side, const Side& rival) const {
  if (rival.session().self_recognised_s() < round_s_) return false;
  const bool broken = side.unbroken_since_s > agreed_s_;
  if (broken != (rival.unbroken_since_s > agreed_s_)) return broken;
  return side.guard().suspicion() > rival.guard().suspicion() + kBlamingSuspicion;
}

void SecondPulse::settle(Side& side) {
  if (std::exchange(side.disputed, false)) side.session().settle_dispute();
}

}  // namespace samepulse::session

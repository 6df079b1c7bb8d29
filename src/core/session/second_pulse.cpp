// The rules:
//  - Only signal since each side's last break is compared, and only between enrolled sessions.
//  - Agreement lends each side the other's own recognition, never one that was lent, and lowers its
//    suspicion only to a far lower one. So two bands that go to a thief together last about as long
//    as the slower of them would alone.
//  - Evidence of two wearers gathers in a CUSUM, which a chance agreement must first pay off.
//  - A dispute is settled by agreement, or by a lock of the side that the other witnesses blame.
//    Nothing else settles it, so both lock at their sessions' deadline.
#include "core/session/second_pulse.hpp"

#include <algorithm>
#include <utility>

#include "core/refuse.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::session {
namespace {

/// Longer than a batch, so that one round's room is enough for the side that is ahead.
constexpr double kRoundS = kLongestBatchS + 2;
/// Frames on either side of a round help to fill its first and last cells.
constexpr double kEdgeS = kMaxBridgedGapS;

/// In log odds: the sum that makes a dispute, the most that one round adds to it, and what each
/// round is forgiven, since owners score a little below 0 in noise.
constexpr double kDisputeAbove = 8;
constexpr double kMostAgainst = 7;
constexpr double kAllowance = 1;
/// Log odds that clear suspicion, though they are too low to recognise. About one in 200 of a
/// stranger's rounds scores as high.
constexpr double kLikelyAbove = 1.5;
/// A side clears the other's suspicion only if its own is this low, and lower by so much.
constexpr double kSureBelow = 0.25;
constexpr double kSurerBy = 0.2;
/// A far poorer pulse misses what a clear one shows, so its quality must be this share of that.
constexpr double kLeastQualityShare = 0.5;
/// What is remembered of cleared suspicion after each round.
constexpr double kClearedMemory = 0.9;
/// A pulse that is faint to the match still counts if its guard found this mean quality.
constexpr double kLeastQuality = 0.2;

/// How lately a side must have known its wearer by itself: to be the measure of the other, and to
/// lend recognition. To clear suspicion it must be within the round, since with no pulse to judge
/// it has none.
constexpr double kWitnessesForS = 2 * kRoundS;
constexpr double kLendsForS = Deadlines{}.doubt_unrecognised;

/// Blame is in the shape's log odds for one window. A side must lead by the margin to lock alone.
constexpr double kBlameMargin = 2.5;
constexpr double kBlameForBreak = 4;
constexpr double kMostScore = 7;
/// Less suspicion than this tells nothing.
constexpr double kFaintSuspicion = 0.02;

}  // namespace

void SecondPulse::Mean::add(double value) {
  if (std::isnan(value)) return;
  sum += value;
  ++count;
}

SecondPulse::Side::Side(Authenticator& authenticator, double rate_hz)
    : device(&authenticator),
      traces{signal::Trace(authenticator.sensor(), rate_hz, kRoundS),
             signal::Trace(authenticator.sensor(), rate_hz, kRoundS)} {}

bool SecondPulse::Side::takes_part() const {
  return session().state() != State::locked && !session().is_enrolling();
}

/// Whoever has it since says nothing of why the pulses began to differ. Or a thief who has one band
/// could end the dispute by taking the other too.
bool SecondPulse::Side::broke_meanwhile() const {
  return session().unbroken_since_s() != last_break_before_s;
}

SecondPulse::SecondPulse(match::Matcher& matcher, Authenticator& first, Authenticator& second)
    : matcher_(matcher), sides_{Side(first, matcher.rate_hz()), Side(second, matcher.rate_hz())} {
  if (&first == &second || !first.current().guard || !second.current().guard)
    refuse("a second pulse takes two connected sensors");
  // So that it joins both or neither.
  for (const Side& side : sides_)
    side.device->companions_.reserve(side.device->companions_.size() + 1);
  for (const Side& side : sides_) side.device->companions_.push_back(this);
}

SecondPulse::~SecondPulse() {
  if (is_linked()) part(*sides_[0].device);
}

void SecondPulse::part(Authenticator& /*from*/) {
  for (Side& side : sides_) std::erase(std::exchange(side.device, nullptr)->companions_, this);
  forget();
}

void SecondPulse::forget() {
  against_ = 0;
  together_s_.reset();
  for (Side& side : sides_) {
    empty(side);
    side.suspicion = side.cleared = 0;
    side.score = {};
  }
  signal::keep_writes(this);
}

void SecondPulse::hear_lock(Authenticator& from) {
  Side& side = side_of(from);
  // Other locks, which a thief could cause, don't tell which side had changed wearers.
  const Reason reason = from.standing().reason;
  if (side.disputed && !side.broke_meanwhile() &&
      (reason == Reason::stranger || reason == Reason::looped))
    settle(other(side));
  side.disputed = false;
  forget();
}

void SecondPulse::hear(Authenticator& from, const Frame& frame) {
  Side& side = side_of(from);
  const bool stepped_back = frame.time_s <= std::exchange(side.heard_s, frame.time_s);
  // A login or a match may have put a new session in its place.
  if (!side.session().is_disputed()) side.disputed = false;
  if (stepped_back) round_s_ = -HUGE_VAL;
  if (!side.takes_part() || !other(side).takes_part()) {
    if (together_s_) forget();
    return;
  }
  if (frame.time_s >= round_s_ + 2 * kRoundS) begin_round(frame.time_s);
  if (!together_s_) note_together(from.now_s_);

  const double unbroken_since_s = side.session().unbroken_since_s();
  if (std::exchange(side.unbroken_since_s, unbroken_since_s) != unbroken_since_s) empty(side);
  const double end_s = round_s_ + kRoundS;
  if (frame.time_s < end_s + kEdgeS) side.traces[0].push(frame);
  if (frame.time_s > end_s - kEdgeS) side.traces[1].push(frame);
  const guard::Reading reading = side.guard().reading();
  side.score.add(std::clamp(reading.score, -kMostScore, kMostScore));
  if (frame.time_s < end_s) {
    side.quality.add(reading.quality);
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
  side.quality = {};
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
    side.quality = {};
    side.cleared *= kClearedMemory;
    std::swap(side.traces[0], side.traces[1]);
    side.traces[1].begin(round_s_ + kRoundS);
  }
}

/// The match tests only its wearable for being a late relay. So that part goes to the side that
/// would gain more by agreement, and then to the other, if it would gain anything.
match::Checkpoint SecondPulse::test() {
  const auto as_wearable = [this](Side& side) {
    const signal::Trace& trace = side.traces[0];
    return matcher_.test(other(side).traces[0], trace, trace.channel(0).size());
  };
  Side& surer = sides_[blame(sides_[0]) > blame(sides_[1]) ? 1 : 0];
  match::Checkpoint checkpoint = as_wearable(other(surer));
  const bool would_gain = surer.session().state() != State::trusted ||
                          surer.suspicion >= kSurerBy || !knows_wearer(surer, kRoundS);
  if (checkpoint.log_odds > kLikelyAbove && would_gain) {
    if (const match::Checkpoint back = as_wearable(surer); back.log_odds < checkpoint.log_odds)
      checkpoint = back;
  }
  signal::wipe_stack();
  matcher_.wipe();
  return checkpoint;
}

void SecondPulse::compare() {
  for (const Side& side : sides_) {
    if (side.session().unbroken_since_s() != side.unbroken_since_s) return;
  }
  const match::Checkpoint checkpoint = test();
  if (!checkpoint.log_odds || !std::isfinite(*checkpoint.log_odds)) return;

  for (const Side& side : sides_) {
    side.device->second_score_ = *checkpoint.log_odds;
    side.device->second_s_ = round_s_ + kRoundS;
  }
  if (against_ == 0 && !is_disputed()) {
    for (Side& side : sides_) side.last_break_before_s = side.unbroken_since_s;
  }
  against_ = std::max(0.0, against_ + evidence_against(checkpoint));
  const bool agrees =
      against_ == 0 && checkpoint.reason == match::Reason::same_pulse &&
      !(is_disputed() && (sides_[0].broke_meanwhile() || sides_[1].broke_meanwhile()));
  if (agrees) agree();
  if (against_ > kDisputeAbove || is_disputed()) {
    differ();
    against_ = std::min(against_, kDisputeAbove);
  } else if (against_ == 0 && *checkpoint.log_odds > kLikelyAbove) {
    share_suspicion(agrees);
  }
  if (agrees) lend_recognition();
}

/// Noise, or the beat of the wearer's steps, is unlike a pulse too. So it takes two pulses, and one
/// that is known for the wearer's. If neither is, both sessions are on their way to doubt anyway.
double SecondPulse::evidence_against(const match::Checkpoint& checkpoint) const {
  const auto& [first, second] = sides_;
  const bool two_pulses = checkpoint.two_pulses ||
                          std::min(first.quality.value(), second.quality.value()) >= kLeastQuality;
  const bool counts =
      two_pulses && (knows_wearer(first, kWitnessesForS) || knows_wearer(second, kWitnessesForS));
  return std::min(-*checkpoint.log_odds - kAllowance, counts ? kMostAgainst : 0);
}

/// Whether its own witnesses did, so long before the round's end or since.
bool SecondPulse::knows_wearer(const Side& side, double within_s) const {
  return side.session().self_recognised_s() > round_s_ + kRoundS - within_s;
}

void SecondPulse::note_together(double time_s) {
  together_s_ = time_s;
  for (Side& side : sides_) side.score = {};
}

/// A break from before the link counts too, while it is open.
bool SecondPulse::broke_apart(const Side& side) const {
  return side.unbroken_since_s > together_s_ || side.session().has_open_break();
}

/// A password shows who is at the keyboard, and not who wears the device.
bool SecondPulse::Side::speaks_for(const Side& side) const {
  return device->opened_by_ != Opening::password || side.device->opened_by_ == Opening::password;
}

bool SecondPulse::may_lend(const Side& lender, const Side& borrower, double within_s) const {
  return lender.speaks_for(borrower) && !lender.session().is_disputed() &&
         knows_wearer(lender, within_s);
}

void SecondPulse::agree() {
  const signal::Trace& first = sides_[0].traces[0];
  const match::Stretch stretch =
      match::longest_overlap(first, sides_[1].traces[0], {0, first.channel(0).size()});
  note_together(round_s_ + static_cast<double>(stretch.first + stretch.count) / matcher_.rate_hz());
  for (Side& side : sides_) settle(side);
}

/// Not to a side whose suspicion stands, since its next window would take that back.
void SecondPulse::lend_recognition() {
  for (Side& side : sides_) {
    const Side& lender = other(side);
    if (!together_s_ || !may_lend(lender, side, kLendsForS) ||
        side.guard().suspicion() > guard::kDoubtSuspicion)
      continue;
    const double now_s = side.device->now_s_;
    const double as_of_s = std::min(*together_s_, lender.session().self_recognised_s());
    side.session().recognised(now_s, now_s - as_of_s, Reason::second_agrees);
  }
}

/// What was cleared from a side still counts when it lends. Or two that gather evidence in turn
/// would clear each other for ever.
void SecondPulse::share_suspicion(bool in_full_agreement) {
  const std::array lent{sides_[1].suspicion + sides_[1].cleared,
                        sides_[0].suspicion + sides_[0].cleared};
  for (std::size_t i = 0; i < sides_.size(); ++i) {
    Side& side = sides_[i];
    // After a break it takes full agreement, or a stranger would have a fair chance in each round.
    if (broke_apart(side) && !in_full_agreement) continue;
    if (!may_lend(other(side), side, kRoundS)) continue;
    if (other(side).quality.value() < kLeastQualityShare * side.quality.value()) continue;
    // What has gathered since the round's end was not compared, and stands.
    // The template learns too, and two that are alike in doubt would teach each other a thief.
    if (lent[i] > kSureBelow || side.suspicion < lent[i] + kSurerBy) continue;
    const double before = side.guard().suspicion();
    side.guard().confirm(lent[i] + std::max(0.0, before - side.suspicion));
    side.cleared += before - side.guard().suspicion();
  }
}

void SecondPulse::differ() {
  const bool first_leads = blame(sides_[0]) > blame(sides_[1]);
  Side& blamed = sides_[first_leads ? 0 : 1];
  Side& spared = other(blamed);
  if (blame(blamed) > blame(spared) + kBlameMargin && !blamed.broke_meanwhile() &&
      knows_wearer(spared, kRoundS)) {
    blamed.session().lock(blamed.device->now_s_, Reason::second_differs);
    return settle(spared);
  }
  if (against_ <= kDisputeAbove) return;
  for (Side& side : sides_) {
    if (!std::exchange(side.disputed, true)) side.session().dispute(side.device->now_s_);
  }
}

/// What the other witnesses hold against it.
double SecondPulse::blame(const Side& side) const {
  return std::log(kFaintSuspicion + side.guard().suspicion()) - side.score.value() +
         (broke_apart(side) ? kBlameForBreak : 0);
}

void SecondPulse::settle(Side& side) {
  if (std::exchange(side.disputed, false)) side.session().settle_dispute();
}

}  // namespace samepulse::session

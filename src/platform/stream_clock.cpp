#include "platform/stream_clock.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace samepulse::platform {
namespace {

/// Announced rates are off by a tenth at times. A stream that needs more is being held back.
constexpr double kMostStretch = 1 / 0.75;
/// A lag this small is the link's, and is left alone.
constexpr double kJitterS = 0.2;
/// A batch or a backlog is still coming while the lag falls by this much, within this time.
constexpr double kCatchUpByS = 0.3;
constexpr double kCatchUpS = 1;
/// The lag that the time told allows for, so that a slow sensor's next batch is no silence.
constexpr double kForgivenLagS = 1;
/// A stream that falls this far behind at once has lost samples, which times that are only counted
/// don't show.
constexpr double kLostS = 2;
/// A slow sensor falls behind over a batch too. No more is put down to that, since the two
/// together are nearly time for a hand-over.
constexpr double kMostSlownessS = 1.4;
/// By so much more lag than the most stretch answers to, a stream is being held back.
constexpr double kHeldBackS = 1.5;
constexpr double kFastestLivePace = 2;
constexpr double kPaceOverS = 1;

}  // namespace

double StreamClock::stretch() const {
  return std::clamp(1 + (settled_.lag_s - kJitterS) / make_up_s_, 1.0, kMostStretch);
}

void StreamClock::push(Frame frame, double host_s) {
  settle_if_due(host_s);
  const double stream_s = frame.time_s;
  if (last_) gained_s_ += (stretch() - 1) * (stream_s - last_->stream_s);
  frame.time_s += gained_s_;

  const double ahead_s = frame.time_s + frame.delay_s - host_s;
  if (!last_) {
    lead_s_ = ahead_s;
    older_ = newer_ = {host_s, lead_s_};
    settled_ = {stream_s, host_s, 0};
  }
  lead_s_ = std::max(lead_s_, ahead_s);
  last_ = {stream_s, host_s, lead_s_ - ahead_s, gained_s_};
  if (!quickest_ || last_->lag_s < catching_up_.lag_s - kCatchUpByS) catching_up_ = *last_;
  if (!quickest_ || last_->lag_s <= quickest_->lag_s) quickest_ = last_;
  settled_.lag_s = std::min(settled_.lag_s, last_->lag_s);

  frames_.push_back(frame);
  // One that is later than any batch has no session left to mislead.
  const double late_s = last_->lag_s - settled_.lag_s;
  const bool is_prompt = late_s <= kLostS && !may_hide_hand_over(*last_);
  if (is_prompt || late_s > kLongestBatchS + kLostS) ready_ = frames_.size();
}

std::vector<Frame> StreamClock::take(double host_s) {
  if (ready_ < frames_.size()) settle_if_due(host_s);
  const auto end = frames_.begin() + static_cast<std::ptrdiff_t>(std::exchange(ready_, 0));
  std::vector<Frame> ready(frames_.begin(), end);
  frames_.erase(frames_.begin(), end);
  return ready;
}

/// The last batch's lag may have been the link's alone, so neither it nor the stretching that it
/// caused excuses this much.
bool StreamClock::may_hide_hand_over(const Arrival& arrival) const {
  return arrival.lag_s + arrival.gained_s - settled_.gained_s > kLostS + kMostSlownessS;
}

/// The loss may lie anywhere in it. Before the hole it might be a stranger's, and after it the
/// owner's. Only the word that it came off holds wherever it lies.
void StreamClock::drop_backlog() {
  const auto first = frames_.begin() + static_cast<std::ptrdiff_t>(ready_);
  const double caught_up_s = catching_up_.stream_s + catching_up_.gained_s;
  const auto kept = std::find_if(first, frames_.end(),
                                 [=](const Frame& frame) { return frame.time_s >= caught_up_s; });
  if (kept == frames_.end()) return;
  if (std::any_of(first, kept, [](const Frame& frame) { return frame.contact.on_skin == 0; }))
    kept->contact.on_skin = 0;
  frames_.erase(first, kept);
}

void StreamClock::settle_if_due(double host_s) {
  if (!quickest_ || host_s - catching_up_.host_s < kCatchUpS) return;
  const double span_s = quickest_->stream_s - settled_.stream_s;
  const double slowness_s = std::min((kMostStretch - stretch()) * span_s, kMostSlownessS);
  const double lost_s = quickest_->lag_s - settled_.lag_s - slowness_s;
  const bool may_hide = may_hide_hand_over(*quickest_);
  const double stretched_s = may_hide ? quickest_->gained_s - settled_.gained_s : 0;
  settled_ = *std::exchange(quickest_, std::nullopt);
  // It forgets a long batch slowly, since another may follow.
  make_up_s_ =
      std::clamp(std::max(span_s, make_up_s_ - span_s / 10), kLeastMakeUpS, kLongestBatchS);
  const bool lost = lost_s > kLostS;
  const bool held_back = settled_.lag_s > kJitterS + (kMostStretch - 1) * make_up_s_ + kHeldBackS;
  held_back_ = held_back_ || (held_back && !lost);
  if (may_hide) drop_backlog();
  const std::size_t first_late = std::exchange(ready_, frames_.size());
  if (!lost && !held_back && !may_hide) return;
  // The late frames are on time again, after a hole.
  const double hole_s = std::exchange(settled_.lag_s, 0) + stretched_s;
  gained_s_ += hole_s;
  settled_.gained_s += hole_s;
  lead_s_ += stretched_s;
  for (Frame& frame : std::span(frames_).subspan(first_late)) frame.time_s += hole_s;
}

double StreamClock::tick(double host_s) {
  if (host_s - newer_.host_s >= kPaceOverS) older_ = std::exchange(newer_, {host_s, lead_s_});
  return host_s + lead_s_ - std::min(last_->lag_s, kForgivenLagS);
}

bool StreamClock::is_racing(double host_s) const {
  return lead_s_ - older_.lead_s >= (kFastestLivePace - 1) * (host_s - older_.host_s);
}

}  // namespace samepulse::platform

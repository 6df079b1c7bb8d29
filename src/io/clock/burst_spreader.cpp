#include "io/clock/burst_spreader.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::io {
namespace {

/// Long enough to average out a radio's jitter, and short enough to follow a drifting clock.
constexpr double kFitWindowS = 20;
/// More anchors than one in this time add work and no accuracy.
constexpr double kAnchorSpacingS = 0.05;

}  // namespace

void ClockFit::add(double index, double time_s) {
  const double miss_s = anchors_.empty() ? 0 : time_s - time_of(index);
  if (std::abs(miss_s) > kMaxBridgedGapS) restart();
  if (!anchors_.empty() && time_s - anchors_.back().time_s < kAnchorSpacingS) return;
  anchors_.push_back({index, time_s});
  if (anchors_.size() == 1) {
    astray_ = 0;
  } else {
    follow_lost_packets(miss_s);
  }
  while (time_s - anchors_.front().time_s > kFitWindowS) {
    anchors_.pop_front();
    prior_period_s_ = period_s_;
  }
  // Stamps that lie far off are kept out of the line until it is known why.
  if (astray_ == 0) fit();
}

/// A lost packet moves all later stamps off the line by the same amount. Jitter doesn't last.
void ClockFit::follow_lost_packets(double miss_s) {
  constexpr int kConvincing = 3;
  constexpr std::size_t kSettled = 8;
  if (anchors_.size() < kSettled || std::abs(miss_s) < std::max(0.02, 3 * jitter_s_)) {
    const auto seen = static_cast<double>(std::min<std::size_t>(anchors_.size() - 1, 20));
    jitter_s_ += (std::abs(miss_s) - jitter_s_) / seen;
    astray_ = 0;
    return;
  }
  astray_ = miss_s > 0 ? std::max(astray_, 0) + 1 : std::min(astray_, 0) - 1;
  if (std::abs(astray_) < kConvincing) return;
  anchors_.erase(anchors_.begin(), anchors_.end() - kConvincing);
  prior_period_s_ = period_s_;
  astray_ = 0;
}

void ClockFit::fit() {
  const Anchor origin = anchors_.front();
  const auto count = static_cast<double>(anchors_.size());
  Anchor sum;
  for (const Anchor& anchor : anchors_) {
    sum.index += anchor.index - origin.index;
    sum.time_s += anchor.time_s - origin.time_s;
  }
  mean_ = {origin.index + sum.index / count, origin.time_s + sum.time_s / count};
  // The period known so far counts as much as a few seconds of stamps.
  double spread = std::pow(3 / prior_period_s_, 2);
  double covariance = spread * prior_period_s_;
  for (const Anchor& anchor : anchors_) {
    const double index = anchor.index - mean_.index;
    spread += index * index;
    covariance += index * (anchor.time_s - mean_.time_s);
  }
  period_s_ = covariance / spread;
}

void BurstSpreader::push(std::span<const Frame> rows, FrameQueue& out) {
  for (const Frame& row : rows) add(row, out);
}

inline void BurstSpreader::add(const Frame& row, FrameQueue& out) {
  const double period_s = stamping_.period_s;
  if (!burst_.empty()) {
    const bool apart = row.time_s - burst_.back().time_s >= kBurstStep * period_s;
    // A longer burst is a clock that stands still.
    const bool endless = static_cast<double>(burst_.size()) * period_s > kLongestPacketS;
    if (endless) burst_.front().clock_stepped = true;
    if (apart || endless || row.clock_stepped) close_burst(&row, out);
  }
  if (burst_.empty() && last_s_ && stamping_.kind == Stamping::Kind::each_row) {
    // After a longer step the row waits, since a burst may follow to fill the gap.
    const double step_s = row.time_s - *last_s_;
    if (step_s >= kBurstStep * period_s && step_s < 1.75 * period_s) {
      last_s_ = row.time_s;
      out.push_back(row);
      return;
    }
  }
  burst_.push_back(row);
}

BurstSpreader::Span BurstSpreader::span_among_neighbours(const Frame* next) const {
  const double period_s = stamping_.period_s;
  const auto count = static_cast<double>(burst_.size());
  const double stamp_s = burst_.back().time_s;
  const double first_s = stamp_s - (count - 1) * period_s;
  if (!last_s_ || first_s - *last_s_ >= kBurstStep * period_s) return {first_s, stamp_s};
  // With no room before their stamp, the rows share the way to the next one.
  const double room_s = next != nullptr ? (next->time_s - *last_s_) / (count + 1) : period_s;
  const double step_s = std::clamp(room_s, kBurstStep * period_s, period_s);
  return {*last_s_ + step_s, *last_s_ + count * step_s};
}

BurstSpreader::Span BurstSpreader::span_on_line(const Frame* next) {
  const auto count = static_cast<double>(burst_.size());
  const double stamp_s = burst_.back().time_s;
  if (burst_.front().clock_stepped) fit_.restart();
  if (stamping_.kind == Stamping::Kind::packet_end) {
    fit_.add(index_ + count - 1, stamp_s);
  } else if (next != nullptr && !next->clock_stepped &&
             next->time_s - stamp_s < 1.5 * stamping_.packet_s) {
    // The next stamp is the better anchor: a recording may start in the middle of a second.
    fit_.add(index_ + count, next->time_s);
  } else {
    fit_.add(index_, burst_.front().time_s);
  }
  Span span{fit_.time_of(index_), fit_.time_of(index_ + count - 1)};
  index_ += count;
  const double least_step_s = stamping_.period_s / 2;
  if (last_s_) span.first_s = std::max(span.first_s, *last_s_ + least_step_s);
  span.last_s = std::max(span.last_s, span.first_s + (count - 1) * least_step_s);
  return span;
}

void BurstSpreader::close_burst(const Frame* next, FrameQueue& out) {
  if (burst_.empty()) return;
  const bool alone = stamping_.kind == Stamping::Kind::each_row;
  const Span span = alone ? span_among_neighbours(next) : span_on_line(next);
  const double step_s =
      (span.last_s - span.first_s) / std::max(1.0, static_cast<double>(burst_.size()) - 1);
  // A lone row keeps its stamp whatever follows, so a hole after it adds nothing to its delay.
  const bool lone = alone && burst_.size() == 1;
  const Frame& closer = next != nullptr && !lone ? *next : burst_.back();
  const double known_s =
      std::min(closer.time_s, burst_.back().time_s + 2 * stamping_.packet_s) + closer.delay_s;
  for (std::size_t i = 0; i < burst_.size(); ++i) {
    Frame frame = burst_[i];
    frame.time_s = span.first_s + static_cast<double>(i) * step_s;
    if (last_s_ && frame.time_s <= *last_s_) {
      frame.time_s = std::nextafter(*last_s_, HUGE_VAL);
    }
    frame.delay_s = std::max(0.0, known_s - frame.time_s);
    last_s_ = frame.time_s;
    out.push_back(frame);
  }
  burst_.clear();
}

}  // namespace samepulse::io

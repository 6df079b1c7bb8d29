#include "io/clock/row_sorter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::io {
namespace {

/// At a gap, a live stream waits this much longer than its latest row so far has taken.
constexpr double kLivePatienceS = 0.25;
/// A gap of this many periods has room for a row.
constexpr double kVacancy = 1.3;
/// A stamp may fall back this far through jitter alone.
constexpr double kJitterS = 0.05;
/// Bounds the memory of a stream whose clock stands still.
constexpr auto kMostRows = static_cast<std::size_t>(2 * kMaxLatenessS * kMaxRateHz);

double patience_for(double lateness_s) {
  return std::min(lateness_s + kLivePatienceS, kMaxLatenessS);
}

bool is_same_sample(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

}  // namespace

RowSorter::RowSorter(const Stamping& stamping, Arrival arrival)
    : stamping_(stamping),
      arrival_(arrival),
      patience_s_(arrival == Arrival::live ? patience_for(stamping.lateness_s) : kMaxLatenessS) {}

// Flattened, as every row comes through here.
[[gnu::flatten]] void RowSorter::push(std::span<const Frame> rows, FrameQueue& out) {
  for (const Frame& row : rows) {
    if (std::isfinite(row.time_s)) add(row);
    while (release(out)) {
    }
  }
}

void RowSorter::finish(FrameQueue& out) {
  settled_ = rows_.size();
  while (release(out)) {
  }
}

void RowSorter::add(const Frame& row) {
  const double time_s = forget_wild_stamps(row.time_s + rebase_s_);
  if (rows_.empty() || time_s >= rows_.back().time_s) {
    rows_.push_back(row).time_s = time_s;
  } else {
    Frame late = row;
    late.time_s = time_s;
    place_late(late);
  }
  const double oldest_s = rows_.back().time_s - kMaxLatenessS;
  std::size_t old = 0;
  while (old + 1 < released_ &&
         (rows_[old + 1].time_s < oldest_s || rows_.size() - old > kMostRows))
    ++old;
  rows_.pop_front(old);
  released_ -= old;
  settled_ -= std::min(settled_, old);
}

/// A garbled stamp looks like a step there and a step back. It must not shift all later times.
double RowSorter::forget_wild_stamps(double time_s) {
  if (rows_.empty()) return time_s;
  const auto follows = [](double later_s, const Frame& before) {
    return later_s >= before.time_s && later_s - before.time_s <= kMaxBridgedGapS;
  };
  if (last_step_s_ > kMaxBridgedGapS && follows(time_s - last_step_s_, rows_.back()) &&
      rows_.back().clock_stepped) {
    time_s -= last_step_s_;
    rebase_s_ -= std::exchange(last_step_s_, 0);
  } else if (rows_.back().time_s - time_s > kMaxLatenessS &&
             rows_.size() > std::max({released_, settled_, std::size_t{1}}) &&
             follows(time_s, rows_[rows_.size() - 2])) {
    rows_.pop_back();
  }
  return time_s;
}

void RowSorter::place_late(Frame row) {
  const double newest_s = rows_.back().time_s;
  const double late_s = newest_s - row.time_s;
  if (stamping_.kind == Stamping::Kind::each_row && late_s <= kMaxLatenessS) {
    const Frame* const after = std::ranges::upper_bound(rows_, row.time_s, {}, &Frame::time_s);
    const Frame* const before = after == rows_.begin() ? nullptr : after - 1;
    const bool sent_twice = before != nullptr && before->time_s == row.time_s &&
                            std::ranges::equal(before->pulse, row.pulse, is_same_sample);
    if (sent_twice) return;
    if (before == nullptr || after->time_s - before->time_s > kVacancy * stamping_.period_s) {
      patience_s_ = std::max(patience_s_, patience_for(late_s));
      row.delay_s = late_s;
      // On a live stream its neighbours may have left already. Then it is a missing sample.
      const auto place = static_cast<std::size_t>(after - rows_.begin());
      if (place >= std::max(released_, settled_)) rows_.insert(place, row);
      return;
    }
  }
  if (late_s <= kJitterS) {
    row.time_s = newest_s;
  } else {
    const double resume_s = newest_s + stamping_.packet_s;
    last_step_s_ = resume_s - row.time_s;
    rebase_s_ += last_step_s_;
    row.time_s = resume_s;
    row.clock_stepped = true;
    settled_ = rows_.size() + 1;
  }
  rows_.push_back(row);
}

bool RowSorter::release(FrameQueue& out) {
  if (released_ == rows_.size()) return false;
  const Frame& row = rows_[released_];
  const double waited_s = rows_.back().time_s - row.time_s;
  const bool live = arrival_ == Arrival::live;
  const bool sure = released_ < settled_ || stamping_.kind != Stamping::Kind::each_row ||
                    waited_s > patience_s_ || rows_.size() > kMostRows;
  // A live row leaves at once when there is no room for another before it.
  const bool follows = released_ == 0
                           ? stamping_.lateness_s == 0
                           : row.time_s - rows_[released_ - 1].time_s < 1.7 * stamping_.period_s;
  if (!sure && !(live && follows)) return false;
  ++released_;
  known_s_ = std::max(known_s_, row.time_s + (live ? waited_s : row.delay_s));
  out.push_back(row).delay_s = known_s_ - row.time_s;
  return true;
}

}  // namespace samepulse::io

#include "io/clock/timed_source.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/clock/burst_spreader.hpp"
#include "io/clock/row_sorter.hpp"
#include "io/roles.hpp"

namespace samepulse::io {
namespace {

/// Rows go through each step in batches, since a frame that was just written is slow to copy.
using Batch = std::array<Frame, 64>;

class CountedSource final : public Source {
 public:
  CountedSource(std::unique_ptr<Rows> rows, SourceInfo info)
      : rows_(std::move(rows)), info_(std::move(info)) {}

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    if (!have_some()) return std::nullopt;
    return std::exchange(left_, left_.subspan(1)).front();
  }

  std::span<const Frame> next_run() override {
    have_some();
    return std::exchange(left_, {});
  }

 private:
  bool have_some() {
    if (!left_.empty()) return true;
    left_ = std::span(batch_).first(rows_->read(batch_));
    for (Frame& row : left_) {
      if (std::isfinite(row.time_s)) follow_count(row);
      row.time_s = next_number_++ / info_.rate_hz;
    }
    return !left_.empty();
  }

  /// A count that skips shows missing samples. One that falls back is a step of the clock, unless
  /// it has wrapped round: within seconds, or at the end of its bytes.
  void follow_count(Frame& row) {
    constexpr double kLongestSkip = 1e9;
    constexpr double kLongestRoundS = 6;
    const double rise = row.time_s - last_count_;
    if (rise < 0 && last_count_ >= kLongestRoundS * info_.rate_hz && 1 - rise != 0x100 &&
        std::fmod(1 - rise, 0x10000) != 0) {
      row.clock_stepped = true;
    }
    if (rise > 1) {
      next_number_ =
          std::max(next_number_, last_number_ + std::min(std::round(rise), kLongestSkip));
    }
    last_count_ = row.time_s;
    last_number_ = next_number_;
  }

  std::unique_ptr<Rows> rows_;
  SourceInfo info_;
  Batch batch_;
  std::span<Frame> left_;
  double next_number_ = 0;
  /// Of the last row that had a count.
  double last_count_ = NAN;
  double last_number_ = 0;
};

/// Moves the motion and contact of rows that stand between the pulse's into its next row.
class FoldedRows final : public Rows {
 public:
  FoldedRows(std::unique_ptr<Rows> rows, const SourceInfo& info, std::size_t most)
      : rows_(std::move(rows)), pulses_(info.channels.size()), others_(info.others), most_(most) {}

  std::size_t read(std::span<Frame> rows) override {
    Frame& row = rows.front();
    std::array<float, 6> held{NAN, NAN, NAN, NAN, NAN, NAN};
    while (rows_->read(rows.first(1)) > 0) {
      auto* latest = held.data();
      for_each_other(others_, row, [&](float& value) {
        if (std::isnan(value)) value = *latest;
        *latest++ = value;
      });
      const auto missing = [](double value) { return std::isnan(value); };
      run_ = std::ranges::all_of(std::span(row.pulse).first(pulses_), missing) ? run_ + 1 : 0;
      // A longer run is a pause of the light. And word that the sensor is off must not be lost.
      if (run_ == 0 || run_ > most_ || row.contact.on_skin == 0) return 1;
    }
    return 0;
  }

 private:
  std::unique_ptr<Rows> rows_;
  std::size_t pulses_;
  OtherChannels others_;
  std::size_t most_;
  std::size_t run_ = 0;
};

class StampedSource final : public Source {
 public:
  StampedSource(std::unique_ptr<Rows> rows, SourceInfo info, const Stamping& stamping,
                Arrival arrival, const Request& request)
      : rows_(std::move(rows)),
        info_(std::move(info)),
        sorter_(stamping, arrival),
        spreader_(stamping),
        forced_rate_(request.options.rate_hz.has_value()),
        period_s_(stamping.period_s) {
    info_.rate_hz = request.rate_hz(1 / period_s_);
    if (arrival == Arrival::stored && !forced_rate_) measure_rate();
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    if (ready_.empty() && !have_ready(1)) return std::nullopt;
    Frame& frame = ready_.front();
    ready_.pop_front();
    if (forced_rate_) force_rate(frame);
    return frame;
  }

  std::span<const Frame> next_run() override {
    if (forced_rate_ || !have_ready(1)) return Source::next_run();
    const std::span<const Frame> run(ready_);
    ready_.clear();
    return run;
  }

 private:
  bool have_ready(std::size_t count) {
    while (ready_.size() < count && !ended_) {
      const std::span rows = std::span(batch_).first(rows_->read(batch_));
      sorter_.push(rows, sorted_);
      ended_ = rows.empty();
      if (ended_) sorter_.finish(sorted_);
      spreader_.push(sorted_, ready_);
      sorted_.clear();
      if (ended_) spreader_.finish(ready_);
    }
    return ready_.size() >= count;
  }

  /// The mean rate of the first frames, leaving out where some are missing.
  void measure_rate() {
    have_ready(kHeadRows);
    double span_s = 0;
    double steps = 0;
    for (std::size_t i = 1; i < std::min(ready_.size(), kHeadRows); ++i) {
      const double step_s = ready_[i].time_s - ready_[i - 1].time_s;
      if (ready_[i].clock_stepped || step_s > 3.5 * period_s_) continue;
      span_s += step_s;
      ++steps;
    }
    // Finer digits would only show how the times were rounded.
    const double rate_hz = std::round(steps / span_s * 1000) / 1000;
    // A mean past the limits comes from damaged times, and the typical step says more.
    if (rate_hz >= kMinRateHz && rate_hz <= kMaxRateHz) info_.rate_hz = rate_hz;
  }

  /// The user's rate overrules the stamps, but the holes that they show remain. Where the stamps
  /// run too slowly for that rate, a hole is stretched as the samples are.
  void force_rate(Frame& frame) {
    const double stamp_s = frame.time_s;
    if (!last_stamp_s_) {
      origin_s_ = stamp_s;
    } else if (const double missing_s = (stamp_s - *last_stamp_s_ - period_s_) *
                                        std::max(1.0, 1 / (period_s_ * info_.rate_hz));
               missing_s > std::max(period_s_ / 2, kMaxBridgedGapS - period_s_)) {
      origin_s_ += missing_s;
    }
    last_stamp_s_ = stamp_s;
    frame.time_s = origin_s_ + static_cast<double>(count_++) / info_.rate_hz;
  }

  std::unique_ptr<Rows> rows_;
  SourceInfo info_;
  RowSorter sorter_;
  BurstSpreader spreader_;
  Batch batch_;
  FrameQueue sorted_;
  FrameQueue ready_;
  bool ended_ = false;

  bool forced_rate_;
  double period_s_;
  std::optional<double> last_stamp_s_;
  double origin_s_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<Source> timed_source(std::unique_ptr<Rows> rows, SourceInfo info,
                                     const std::optional<Stamping>& stamping, Arrival arrival,
                                     const Request& request) {
  info.longest_pause_s = request.options.longest_pause_s;
  if (!stamping) return std::make_unique<CountedSource>(std::move(rows), std::move(info));
  if (stamping->rows_between > 0)
    rows = std::make_unique<FoldedRows>(std::move(rows), info, stamping->rows_between);
  return std::make_unique<StampedSource>(std::move(rows), std::move(info), *stamping, arrival,
                                         request);
}

}  // namespace samepulse::io

#include "cli/guard_timeline.hpp"

#include <algorithm>

namespace samepulse::cli {
namespace {

/// About one for each pixel.
constexpr double kMostColumns = 640;
/// A longer wait for the next moment is a gap in a recording, of which the witnesses said nothing.
constexpr double kWitnessesStandS = 2;

}  // namespace

void Timeline::Spread::add(double value) {
  if (std::isfinite(value)) add({value, value, value, 1});
}

void Timeline::Spread::add(const Spread& other) {
  *this = {std::min(low, other.low), std::max(high, other.high), sum + other.sum,
           count + other.count};
}

void Timeline::Column::add(const Column& later) {
  for (std::size_t band = 0; band < bands; ++band)
    std::ranges::transform(seconds[band], later.seconds[band], seconds[band].begin(), std::plus());
  quality.add(later.quality);
  score.add(later.score);
  suspicion.add(later.suspicion);
  second_score.add(later.second_score);
  if (later.lock) lock = later.lock;
}

void Timeline::add(const Moment& moment) {
  if (!last_) start_s_ = std::floor(moment.time_s);
  make_room_for(moment.time_s);
  if (last_) hold_last_until(moment.time_s);

  Column& column = columns_.back();
  const session::Witnesses& witnesses = moment.witnesses;
  column.quality.add(witnesses.shape.quality);
  column.score.add(witnesses.shape.score);
  column.suspicion.add(witnesses.suspicion);
  if (last_ && witnesses.second_s != last_->witnesses.second_s)
    column.second_score.add(witnesses.second_score);
  if (moment.state == session::State::locked && last_ && last_->state != moment.state)
    column.lock = {moment.time_s, moment.reason};
  last_ = moment;
}

std::size_t Timeline::index_at(double time_s) const {
  return static_cast<std::size_t>((time_s - start_s_) / column_s_);
}

void Timeline::make_room_for(double time_s) {
  while (time_s - start_s_ >= kMostColumns * column_s_) {
    std::vector<Column> wider((columns_.size() + 1) / 2);
    for (std::size_t i = 0; i < columns_.size(); ++i) wider[i / 2].add(columns_[i]);
    columns_ = std::move(wider);
    column_s_ *= 2;
  }
  columns_.resize(index_at(time_s) + 1);
}

void Timeline::hold_last_until(double time_s) {
  const auto hold = [this](Band band, auto value, double until_s) {
    for (std::size_t i = index_at(last_->time_s); i <= index_at(until_s); ++i) {
      const double from_s = start_s_ + static_cast<double>(i) * column_s_;
      columns_[i].seconds[band][static_cast<std::size_t>(value)] +=
          std::min(until_s, from_s + column_s_) - std::max(last_->time_s, from_s);
    }
  };
  hold(state, last_->state, time_s);
  if (last_->second_state) hold(second_state, *last_->second_state, time_s);
  const double witnessed_s = std::min(time_s, last_->time_s + kWitnessesStandS);
  hold(light, last_->witnesses.light, witnessed_s);
  hold(motion, last_->witnesses.motion, witnessed_s);
  hold(contact, last_->witnesses.contact, witnessed_s);
}

}  // namespace samepulse::cli

#include "io/serial/sieve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::io::serial {
namespace {

/// A lone value this many of the largest recent steps from its neighbours is no sample.
constexpr double kSpikeSteps = 8;
constexpr double kStepMemoryS = 3;

}  // namespace

std::optional<Sample> Sieve::push(const HeardLine& line) {
  Row next{.sample = {.arrived_s = line.arrived_s},
           .stamp = layout_.time_column ? line.fields.values[*layout_.time_column] : line.place};
  if (std::isnan(next.stamp) || (held_ && next.stamp == held_->stamp)) {
    if (!held_ || !fill(held_->sample.frame, line)) ++dropped_;
    return pass_if_off();
  }
  std::ranges::fill(std::span(next.sample.frame.pulse).first(layout_.channels.size()), NAN);
  fill(next.sample.frame, line);
  std::optional<Row> row = std::exchange(held_, next);
  if (!row || row->is_passed) return pass_if_off();
  if (passed_ && is_wild(*row, next)) {
    ++dropped_;
    return pass_if_off();
  }
  // The flag goes ahead, and its line waits to be sieved.
  if (float& flag = held_->sample.frame.contact.on_skin; flag == 0)
    row->sample.frame.contact.on_skin = std::exchange(flag, NAN);
  return pass(*row);
}

/// A device that has come off may send no more lines.
std::optional<Sample> Sieve::pass_if_off() {
  if (!held_ || held_->is_passed || held_->sample.frame.contact.on_skin != 0) return std::nullopt;
  return pass(*held_);
}

Sample Sieve::pass(Row& row) {
  if (passed_) {
    row.sample.ticks = ticks_between(*passed_, row);
    note_steps(row);
  }
  row.is_passed = true;
  passed_ = row;
  return row.sample;
}

bool Sieve::fill(Frame& frame, const HeardLine& line) const {
  for (const RoleChannel& role : layout_.roles) {
    if (role.role == Role::on_skin && frame.contact.on_skin == 0) continue;
    if (const double value = line.fields.values[role.index]; !std::isnan(value))
      role.fill(frame, value);
  }
  bool fits = true;
  for (std::size_t i = 0; i < layout_.channels.size(); ++i) {
    const double value = line.fields.values[layout_.channels[i]];
    if (std::isnan(frame.pulse[i])) {
      frame.pulse[i] = value;
    } else if (!std::isnan(value)) {
      fits = false;
    }
  }
  return fits;
}

/// `micros()` wraps round after 71 minutes, and `millis()` in an `int` after 65 s.
double Sieve::ticks_between(const Row& from, const Row& to) const {
  const double ticks = to.stamp - from.stamp;
  for (const double round : {0x1p16, 0x1p32}) {
    const double wrapped_s = (ticks + round) * layout_.tick_s;
    const bool far_back = ticks < -round / 2;
    if (far_back && wrapped_s > 0 && wrapped_s <= kMaxBridgedGapS) return ticks + round;
  }
  return ticks;
}

bool Sieve::is_wild(const Row& row, const Row& next) const {
  const double ticks = ticks_between(*passed_, row);
  const double across = ticks_between(*passed_, next);
  if (ticks == 0) return true;
  if (across <= 0 || across * layout_.tick_s > kMaxBridgedGapS) return false;
  if (ticks < 0 || ticks > across) return true;
  for (std::size_t i = 0; i < layout_.channels.size(); ++i) {
    const double before = passed_->sample.frame.pulse[i];
    const double usual = std::max(steps_[i], std::abs(next.sample.frame.pulse[i] - before));
    if (usual > 0 && std::abs(row.sample.frame.pulse[i] - before) > kSpikeSteps * usual)
      return true;
  }
  return false;
}

void Sieve::note_steps(const Row& row) {
  const double kept = 1 - 1 / (kStepMemoryS * layout_.info.rate_hz);
  for (std::size_t i = 0; i < layout_.channels.size(); ++i) {
    steps_[i] = std::fmax(kept * steps_[i],
                          std::abs(row.sample.frame.pulse[i] - passed_->sample.frame.pulse[i]));
  }
}

}  // namespace samepulse::io::serial

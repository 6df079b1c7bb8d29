#include "core/session/heard_pulse.hpp"

#include <algorithm>

#include "core/signal/statistics.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::session {

HeardPulse::HeardPulse(double rate_hz, double length_s) : rate_hz_(rate_hz) {
  cells_.reserve(signal::samples_in(length_s, rate_hz));
}

std::size_t HeardPulse::cell_at(double time_s) const {
  const auto most = static_cast<double>(cells_.capacity());
  return static_cast<std::size_t>(std::clamp((time_s - first_s_) * rate_hz_ + 0.5, 0.0, most));
}

void HeardPulse::push(double time_s, double value) {
  if (cells_.empty()) {
    first_s_ = time_s;
    level_ = value;
  }
  const std::size_t cell = std::max(cell_at(time_s), cells_.size());
  if (cell == cells_.capacity()) return cut();
  cells_.resize(cell, NAN);
  cells_.push_back(static_cast<float>(value - level_));
}

void HeardPulse::cut() {
  if (!cells_.empty()) cells_.back() = NAN;
}

void HeardPulse::wipe() {
  signal::wipe_and_clear(cells_);
  first_s_ = HUGE_VAL;
  level_ = 0;
  signal::keep_writes(this);
}

}  // namespace samepulse::session

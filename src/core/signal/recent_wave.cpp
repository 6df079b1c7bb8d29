#include "core/signal/recent_wave.hpp"

#include <utility>

namespace samepulse::signal {

void RecentWave::clear() {
  heights_.clear();
  level_ = 0;
}

void RecentWave::move_level(double level) {
  const auto rise = static_cast<float>(level - std::exchange(level_, level));
  if (count() == 0) return;
  for (float& height : heights_.in_any_order()) height -= rise;
}

}  // namespace samepulse::signal

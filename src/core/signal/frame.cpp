#include "core/signal/frame.hpp"

#include <algorithm>

#include "core/signal/resampler.hpp"

namespace samepulse {

std::size_t row_size(const Sensor& sensor) {
  const auto [motion, conductance, temperature, on_skin] = sensor.others;
  return sensor.channels + (motion ? Frame{}.motion.size() : 0) + (conductance ? 1 : 0) +
         (temperature ? 1 : 0) + (on_skin ? 1 : 0);
}

Frame frame_of_row(const Sensor& sensor, double time_s, std::span<const double> row) {
  Frame frame{time_s};
  std::copy_n(row.begin(), sensor.channels, frame.pulse.begin());
  std::size_t next = sensor.channels;
  const auto take = [&](bool declared, float& channel) {
    if (!declared) return;
    const double value = row[next++];
    if (signal::is_sample(value)) channel = static_cast<float>(value);
  };
  for (float& axis : frame.motion) take(sensor.others.motion, axis);
  take(sensor.others.conductance, frame.contact.conductance);
  take(sensor.others.temperature, frame.contact.temperature);
  take(sensor.others.on_skin, frame.contact.on_skin);
  return frame;
}

}  // namespace samepulse

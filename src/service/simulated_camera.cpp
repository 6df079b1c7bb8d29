#include "service/simulated_camera.hpp"

#include <algorithm>

#include "sim/sensor_spec.hpp"

namespace samepulse::service {
namespace {

constexpr double kLongestBacklogS = 1;
/// Of the pulse's height.
constexpr double kNoise = 0.1;

}  // namespace

SimulatedCamera::SimulatedCamera(const sim::Person& person, double epoch_s)
    : blood_(person, sim::camera().damping),
      noise_(sim::Random(person.seed).branch("camera")),
      epoch_s_(epoch_s) {}

std::vector<Frame> SimulatedCamera::capture(double now_s) {
  const sim::SensorSpec camera = sim::camera();
  const auto due_by = [&](double time_s) {
    return static_cast<std::int64_t>((time_s - epoch_s_) * camera.rate_hz);
  };
  std::vector<Frame> frames;
  for (next_ = std::max(next_, due_by(now_s - kLongestBacklogS)); next_ <= due_by(now_s); ++next_) {
    const double person_s = static_cast<double>(next_) / camera.rate_hz;
    frames.push_back({epoch_s_ + person_s,
                      {blood_.at(person_s - camera.lag_s) + kNoise * noise_.normal(next_)}});
  }
  return frames;
}

}  // namespace samepulse::service

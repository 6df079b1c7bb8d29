#include "sim/person.hpp"

#include <algorithm>

#include "sim/random.hpp"

namespace samepulse::sim {

Person::Person(std::uint64_t person_seed, std::uint64_t session_number)
    : seed(person_seed), session(session_number) {
  const Random traits = Random(seed).branch("traits");
  const Random today = traits.branch(session);
  std::int64_t index = 0;
  const auto trait = [&](double low, double high) {
    constexpr double kDailyChange = 0.04;
    ++index;
    return (low + (high - low) * traits.uniform(index)) * (1 + kDailyChange * today.normal(index));
  };

  rhythm.rate_bpm = trait(56, 94);
  rhythm.breath_hz = trait(0.18, 0.32);
  // A slow heart varies more.
  const double calm = 70 / rhythm.rate_bpm;
  rhythm.breath_swing = trait(0.015, 0.055) * calm;
  rhythm.slow_variability = trait(0.02, 0.045) * calm;
  rhythm.jitter = trait(0.006, 0.018) * calm;

  // In stiff arteries the reflections come back sooner, and merge with the first wave.
  const double stiffness = std::min(trait(0, 1), 1.0);
  shape.rise_s = trait(0.11, 0.17) + 0.03 * stiffness;
  shape.early_echo_s = trait(0.09, 0.14);
  shape.early_echo_height = trait(0.05, 0.4) + 0.35 * stiffness;
  shape.late_echo_s = trait(0.27, 0.34) - 0.05 * stiffness;
  shape.late_echo_height = trait(0.08, 0.38) * (1 - 0.5 * stiffness);
  shape.run_off_s = trait(0.3, 0.8);
  shape.run_off_height = trait(0.25, 1.1);
}

}  // namespace samepulse::sim

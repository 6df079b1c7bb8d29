#pragma once

#include <array>

#include "core/signal/frame.hpp"
#include "sim/hand_over.hpp"
#include "sim/random.hpp"

namespace samepulse::sim {

/// Where a sensor is at each time, and what it feels there beside the pulse. Sizes, rates and
/// steps follow an Empatica E4 on the wrists of nurses who take it off.
class Wear {
 public:
  Wear(const Person& wearer, const std::optional<HandOver>& hand_over, Random random);

  /// From 1 on the skin to 0 off it.
  [[nodiscard]] double skin(double time_s) const;
  /// What handling and lamps add to the pulse channel, as a share of the pulse's height.
  [[nodiscard]] double stray_light(double time_s) const;
  /// `exertion` goes from 0 at rest to 1, where the wearer's motion swamps the pulse.
  [[nodiscard]] std::array<float, 3> motion(double time_s, double exertion) const;
  [[nodiscard]] Contact contact(double time_s) const;

 private:
  struct Skin {
    explicit Skin(const Person& person);

    double conductance_us;
    double temperature_c;
  };

  /// Each from 0 to 1.
  [[nodiscard]] double handling(double time_s) const;
  [[nodiscard]] double on_table(double time_s) const;

  /// When it leaves the skin, when the hands let go, and when it is worn again. Never, if infinite.
  double off_s_ = HUGE_VAL;
  double let_go_s_ = HUGE_VAL;
  double on_again_s_ = HUGE_VAL;
  double room_light_ = 0;
  Skin first_;
  Skin second_;

  Random random_;
  Random light_ = random_.branch("light");
  Random posture_ = random_.branch("posture");
  Random fidgets_ = random_.branch("fidgets");
  Random shakes_ = random_.branch("shakes");
  Random sweat_ = random_.branch("sweat");
  Random warmth_ = random_.branch("warmth");
};

}  // namespace samepulse::sim

#pragma once

#include <cstdint>

#include "sim/person.hpp"
#include "sim/random.hpp"

namespace samepulse::sim {

struct Beat {
  /// When the pulse leaves the heart.
  double time_s = 0;
  /// How much blood it drives, near 1.
  double strength = 1;
  /// How much longer than usual it lasts, near 1.
  double stretch = 1;
};

/// A person's beats, one after another from a little before time 0. Every copy gives the same.
class Heart {
 public:
  explicit Heart(const Person& person);

  Beat next();

  /// How full the lungs are, from -1 to 1.
  [[nodiscard]] double breath(double time_s) const;

 private:
  Rhythm rhythm_;
  Random random_;
  Random breathing_;
  double time_s_;
  std::int64_t count_ = 0;
};

}  // namespace samepulse::sim

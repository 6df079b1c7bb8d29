#pragma once

#include "core/camera/patch.hpp"
#include "core/camera/wiped.hpp"

namespace samepulse::camera {

/// Watches a face for what no motion of a flat picture explains: a blink, or a turn of the head or
/// a change of expression.
class MotionLiveness {
 public:
  /// Takes aligned patches of one face. True where a sign is plain.
  bool shows_life(double time_s, const Patch& face);

 private:
  struct Moment {
    double time_s;
    Patch face;
  };

  /// The mean of half a second's patches, which has little of their noise.
  struct Pose : Moment {
    float patches = 0;
    /// The mean residual between patches that are a blink apart.
    double unrest = 0;

    void add(const Patch& patch, double residual);
  };

  [[nodiscard]] bool pose_has_changed() const;

  WipedDeque<Moment> recent_;
  WipedDeque<Pose> poses_;
};

}  // namespace samepulse::camera

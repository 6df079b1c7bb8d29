#pragma once

#include <array>

#include "core/camera/picture.hpp"

namespace samepulse::camera {

/// A small grey picture of a face, to tell where it went and whether it is the same.
struct Patch {
  static constexpr int kSide = 32;
  using Cells = std::array<float, std::size_t{kSide} * kSide>;

  /// The cells that lie inside the picture. The ends are exclusive.
  struct Window {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    [[nodiscard]] int cells() const { return (right - left) * (bottom - top); }
    [[nodiscard]] Window within(const Window& other) const;
  };

  Cells cells{};
  Window visible;

  Patch() = default;
  Patch(const Picture& picture, Square where);

  [[nodiscard]] double brightness() const;
};

/// The correlation of two patches' shading and of their edges, whichever is less: 1 for the same.
double likeness(const Patch& first, const Patch& second);

/// What a small affine motion and a change of light explain of the difference between two patches.
struct Motion {
  /// In sides of the patch.
  double right = 0;
  double down = 0;
  double growth = 0;
  /// The root mean square of the whole motion, turn and shear included.
  double cells_moved = 0;
  /// What is left, and the squared slope of the brightness. Both are zero outside `window`.
  Patch::Cells residual{};
  Patch::Cells steepness{};
  Patch::Window window;
};

Motion explain_motion(const Patch& before, const Patch& after);

struct Alignment {
  Square where;
  Patch patch;
  double likeness = 0;
};

/// Finds `wanted` within about a tenth of its side from `guess` (Lucas and Kanade, 1981).
Alignment align(const Picture& picture, const Patch& wanted, Square guess);

/// Finds `wanted` within half its side from `guess`, at several times the cost.
Alignment search(const Picture& picture, const Patch& wanted, Square guess);

}  // namespace samepulse::camera

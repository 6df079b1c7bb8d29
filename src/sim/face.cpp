#include "sim/face.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/pulse_wave.hpp"
#include "sim/sensor_spec.hpp"

namespace samepulse::sim {
namespace {

using Colour = std::array<double, 3>;

constexpr Colour kBackdrop{196, 216, 222};
constexpr Colour kShirt{28, 98, 112};
constexpr Colour kHair{44, 48, 84};
constexpr Colour kEyeWhite{226, 226, 222};
constexpr Colour kLips{132, 62, 66};

/// In levels, from lowest to highest. It also dithers the pulse, which is about one level deep.
constexpr double kNoise = 3;

/// In heights of the picture, from its middle.
struct Oval {
  double x;
  double y;
  double half_width;
  double half_height;
  /// The width over which its edge fades.
  double blur = 0;
};

class Canvas {
 public:
  Canvas(Face::Area area, std::size_t columns, std::size_t rows)
      : across_{(area.left - 0.5) * Face::kAspect,
                area.width * Face::kAspect / static_cast<double>(columns), columns},
        down_{area.top - 0.5, area.height / static_cast<double>(rows), rows},
        pixels_(columns * rows, kBackdrop) {}

  void paint(Oval oval, const Colour& colour) {
    const double edge = std::max({oval.blur, across_.step, down_.step});
    const std::size_t left = across_.pixel_at(oval.x - oval.half_width - edge);
    const std::size_t right = across_.pixel_at(oval.x + oval.half_width + edge);
    const std::size_t bottom = down_.pixel_at(oval.y + oval.half_height + edge);
    for (std::size_t row = down_.pixel_at(oval.y - oval.half_height - edge); row < bottom; ++row) {
      const double v = (down_.middle_of(row) - oval.y) / oval.half_height;
      for (std::size_t column = left; column < right; ++column) {
        const double u = (across_.middle_of(column) - oval.x) / oval.half_width;
        const double cover = std::clamp(0.5 - distance_outside(oval, u, v) / edge, 0.0, 1.0);
        Colour& pixel = pixels_[row * across_.count + column];
        for (std::size_t c = 0; c < pixel.size(); ++c) pixel[c] += cover * (colour[c] - pixel[c]);
      }
    }
  }

  /// Paints it and its mirror image.
  void paint_pair(Oval oval, const Colour& colour) {
    paint(oval, colour);
    oval.x = -oval.x;
    paint(oval, colour);
  }

  [[nodiscard]] const std::vector<Colour>& pixels() const { return pixels_; }

 private:
  struct Axis {
    double start;
    double step;
    std::size_t count;

    [[nodiscard]] double middle_of(std::size_t pixel) const {
      return start + (static_cast<double>(pixel) + 0.5) * step;
    }
    [[nodiscard]] std::size_t pixel_at(double place) const {
      return static_cast<std::size_t>(
          std::clamp(std::round((place - start) / step), 0.0, static_cast<double>(count)));
    }
  };

  /// Right near the edge, which is all that matters. `u` and `v` are in the oval's radii.
  static double distance_outside(const Oval& oval, double u, double v) {
    const double radius = std::sqrt(u * u + v * v);
    if (radius < 1e-6) return -std::min(oval.half_width, oval.half_height);
    const double slope_x = u / oval.half_width;
    const double slope_y = v / oval.half_height;
    return (radius - 1) * radius / std::sqrt(slope_x * slope_x + slope_y * slope_y);
  }

  Axis across_;
  Axis down_;
  std::vector<Colour> pixels_;
};

/// A face detector goes by shading, so the eyes get sockets and the nose a shadow.
void paint_portrait(Canvas& canvas, const Colour& skin, double blink) {
  const auto shade = [&](double light) {
    return Colour{skin[0] * light, skin[1] * light, skin[2] * light};
  };
  canvas.paint({0, 0.66, 0.46, 0.27}, kShirt);
  canvas.paint({0, 0.3, 0.115, 0.17}, shade(0.85));
  canvas.paint({0, -0.11, 0.275, 0.3}, kHair);
  canvas.paint_pair({0.245, 0.01, 0.035, 0.06}, shade(0.95));
  canvas.paint({0, 0, 0.24, 0.32}, shade(1.1));
  canvas.paint({0.01, -0.28, 0.18, 0.075}, kHair);

  canvas.paint_pair({0.1, -0.055, 0.07, 0.042, 0.05}, shade(0.92));
  canvas.paint_pair({0.105, -0.112, 0.062, 0.016}, kHair);
  canvas.paint_pair({0.105, -0.098, 0.066, 0.014}, shade(1));
  const double opening = std::max(0.004, 0.024 * (1 - blink));
  canvas.paint_pair({0.1, -0.051, 0.05, opening + 0.002}, kHair);
  if (blink < 0.7) {
    canvas.paint_pair({0.1, -0.047, 0.045, opening - 0.003}, kEyeWhite);
    canvas.paint_pair({0.1, -0.049, 0.023, opening}, kHair);
  }

  canvas.paint({0, 0.075, 0.052, 0.026, 0.02}, shade(0.85));
  canvas.paint({0, 0.02, 0.026, 0.06, 0.03}, shade(1.18));
  canvas.paint({0, 0.172, 0.085, 0.03}, kLips);
  canvas.paint({0, 0.146, 0.085, 0.02}, shade(1.1));
}

}  // namespace

Face::Face(const Person& person)
    : blood_(person, camera().damping),
      blinks_(Random(person.seed).branch(person.session).branch("blinks")),
      noise_(blinks_.branch("noise")) {}

double Face::blink(double time_s) const {
  constexpr double kEveryS = 3;
  constexpr double kLastsS = 0.24;
  const double slot = std::floor(time_s / kEveryS);
  const double shut_s = (slot + 0.2 + 0.6 * blinks_.uniform(std::llround(slot))) * kEveryS;
  return std::clamp(1.5 - 3 * std::abs(time_s - shut_s) / kLastsS, 0.0, 1.0);
}

std::vector<std::uint8_t> Face::draw(double time_s, Area area, std::size_t columns,
                                     std::size_t rows) {
  const double volume = blood_.at(time_s - camera().lag_s);
  Colour skin{};
  for (std::size_t c = 0; c < skin.size(); ++c) {
    skin[c] = kSkinTone[c] * (1 - kPulseDepth * kBloodColour[c] * volume);
  }
  Canvas canvas(area, columns, rows);
  paint_portrait(canvas, skin, blink(time_s));

  std::vector<std::uint8_t> bytes;
  bytes.reserve(3 * columns * rows);
  for (const Colour& pixel : canvas.pixels()) {
    for (const double level : pixel) {
      const double noise = kNoise * (noise_.uniform(noise_drawn_++) - 0.5);
      bytes.push_back(static_cast<std::uint8_t>(std::clamp(level + noise + 0.5, 0.0, 255.0)));
    }
  }
  return bytes;
}

}  // namespace samepulse::sim

#include "core/camera/trouble.hpp"

#include <algorithm>

#include "core/signal/frame.hpp"

namespace samepulse::camera {

std::string advice(Trouble trouble) {
  switch (trouble) {
    case Trouble::no_face:
      return "no face: look at the camera, with your whole face in the picture";
    case Trouble::too_small:
      return "face too small: come closer to the camera";
    case Trouble::too_dark:
      return "too dark: turn toward a light";
    case Trouble::moving:
      return "moving too much: hold your head and the camera steady";
    case Trouble::several_faces:
      return "several faces: be the only one in the picture";
    case Trouble::another_face:
      return "several faces, or one that turned away: stay alone in the picture, facing the camera";
    case Trouble::still_picture:
      return "still picture: film a live face, and blink as usual";
    case Trouble::no_fingertip:
      return "no fingertip: cover the lens with a finger, with the torch on";
    case Trouble::no_fingertip_pulse:
      return "no pulse in the fingertip: rest it lightly on the lens, and keep it there";
    case Trouble::missing_pictures:
      return "pictures are missing: record at 15 frames a second or more";
  }
  return {};
}

void TroubleLog::add(double from_s, double to_s, Trouble trouble) {
  std::vector<Spell>& spells = spells_[trouble];
  if (!spells.empty() && spells.back().to_s >= from_s) {
    spells.back().to_s = to_s;
  } else {
    spells.push_back({from_s, to_s});
  }
}

std::optional<Trouble> TroubleLog::worst(double from_s, double to_s) const {
  std::optional<Trouble> longest;
  double longest_s = 0;
  double total_s = 0;
  for (const auto& [trouble, spells] : spells_) {
    double duration_s = 0;
    for (const Spell& spell : spells) {
      duration_s += std::max(0.0, std::min(to_s, spell.to_s) - std::max(from_s, spell.from_s));
    }
    total_s += duration_s;
    if (duration_s > longest_s) {
      longest = trouble;
      longest_s = duration_s;
    }
  }
  if (total_s < std::min(kMaxBridgedGapS, (to_s - from_s) / 2)) return std::nullopt;
  return longest;
}

}  // namespace samepulse::camera

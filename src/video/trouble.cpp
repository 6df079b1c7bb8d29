#include "video/trouble.hpp"

#include <algorithm>
#include <map>

#include "signal/frame.hpp"

namespace samepulse::video {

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
      return "several faces, one after another: stay in the picture from start to end";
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
  if (!spells_.empty() && spells_.back().trouble == trouble && spells_.back().to_s >= from_s) {
    spells_.back().to_s = to_s;
  } else {
    spells_.push_back({from_s, to_s, trouble});
  }
}

std::optional<Trouble> TroubleLog::worst(double from_s, double to_s) const {
  std::map<Trouble, double> durations_s;
  double total_s = 0;
  for (const Spell& spell : spells_) {
    const double overlap_s = std::min(to_s, spell.to_s) - std::max(from_s, spell.from_s);
    if (overlap_s <= 0) continue;
    durations_s[spell.trouble] += overlap_s;
    total_s += overlap_s;
  }
  if (total_s <= 0 || total_s < std::min(kMaxBridgedGapS, (to_s - from_s) / 2)) return std::nullopt;
  return std::ranges::max_element(durations_s, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

}  // namespace samepulse::video

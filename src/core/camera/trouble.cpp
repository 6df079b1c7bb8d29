#include "core/camera/trouble.hpp"

#include <algorithm>

#include "core/signal/frame.hpp"
#include "core/words.hpp"

namespace samepulse::camera {
namespace {

constexpr auto kWords = std::to_array<ReasonWords<Trouble>>({
    {Trouble::no_face, "no_face",
     "no face: look at the camera, with your whole face in the picture"},
    {Trouble::too_small, "too_small", "face too small: come closer to the camera"},
    {Trouble::too_dark, "too_dark", "too dark: turn toward a light"},
    {Trouble::moving, "moving", "moving too much: hold your head and the camera steady"},
    {Trouble::several_faces, "several_faces", "several faces: be the only one in the picture"},
    {Trouble::another_face, "another_face",
     "several faces, or one that turned away: stay alone in the picture, facing the camera"},
    {Trouble::still_picture, "still_picture",
     "still picture: film a live face, and blink as usual"},
    {Trouble::no_fingertip, "no_fingertip",
     "no fingertip: cover the lens with a finger, with the torch on"},
    {Trouble::no_fingertip_pulse, "no_fingertip_pulse",
     "no pulse in the fingertip: rest it lightly on the lens, and keep it there"},
    {Trouble::missing_pictures, "missing_pictures",
     "pictures are missing: record at 15 frames a second or more"},
    {Trouble::not_yet_live, "blink", "blink, to show that this is no photograph"},
});
static_assert(lists_each_in_order(kWords, Trouble::not_yet_live));

}  // namespace

const char* advice(Trouble trouble) {
  return kWords[static_cast<std::size_t>(trouble)].sentence.data();
}

const char* code(Trouble trouble) {
  return kWords[static_cast<std::size_t>(trouble)].code.data();
}

std::optional<Trouble> trouble_of_code(std::string_view code) {
  const auto found = std::ranges::find(kWords, code, &ReasonWords<Trouble>::code);
  return found != kWords.end() ? std::optional(found->reason) : std::nullopt;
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

#include "core/camera/live_look.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::camera {
namespace {

/// With no sign of liveness for this long, the person is asked for one.
constexpr double kAskToBlinkS = 3;

}  // namespace

LiveLook::LiveLook(const FaceModel& model, std::unique_ptr<Extractor> extractor)
    : reader_(std::make_unique<FaceDetector>(model), std::move(extractor), troubles_) {}

void LiveLook::push(const Picture& picture) {
  const double now_s = picture.time_s;
  const double before_s = std::exchange(last_s_, now_s).value_or(now_s);
  const Sighting sighting = reader_.look(picture);
  face_ = sighting.crop;
  if (sighting.new_face) chosen_s_ = now_s;
  if (sighting.settled && !starts_s_)
    starts_s_ = std::max(now_s, chosen_s_ + reader_.pulse().warm_up_s());

  trouble_ = now_s - before_s > kMaxBridgedGapS ? Trouble::missing_pictures : sighting.trouble;
  if (trouble_) troubles_.add(before_s, now_s, *trouble_);
  awaits_liveness_ =
      starts_s_ && now_s > *starts_s_ + kAskToBlinkS && !reader_.pulse().has_been_live();
  if (!trouble_ && awaits_liveness_) trouble_ = Trouble::not_yet_live;
}

std::optional<Frame> LiveLook::take() {
  return starts_s_ ? reader_.pulse().take() : std::nullopt;
}

std::optional<Trouble> LiveLook::trouble_since(double from_s) const {
  if (!last_s_ || from_s > *last_s_) return Trouble::missing_pictures;
  const std::optional<Trouble> worst = troubles_.worst(from_s, *last_s_);
  if (worst) return worst;
  if (!starts_s_) return trouble_;
  return awaits_liveness_ ? std::optional(Trouble::still_picture) : std::nullopt;
}

}  // namespace samepulse::camera

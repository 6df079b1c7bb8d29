#include "core/camera/face_tracker.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::camera {
namespace {

constexpr double kDetectEveryS = 0.33;
constexpr double kSettleS = 1.5;
constexpr double kLookAroundEveryS = 0.9;
/// The detector loses a rival just when it overlaps the face, so it is remembered this long.
constexpr double kCompanyS = 5;
/// A face at least this share of the chosen one's width is its rival.
constexpr double kRivalSize = 0.65;

// Limits on `likeness`.
constexpr double kFreshKey = 0.95;
constexpr double kSameFace = 0.8;
/// In company. Different people reach about 0.65.
constexpr double kKnownFace = 0.7;
constexpr double kStillAFace = 0.5;

constexpr std::size_t kMaxViews = 12;
constexpr double kUnconfirmedS = 2;
constexpr double kAveragedDetections = 20;
constexpr double kFramingTimeS = 1;
constexpr double kSpeedTimeS = 0.5;

/// In face widths a second.
constexpr double kMaxSpeed = 1.5;
constexpr double kSmallestFacePixels = 48;
constexpr double kDarkestFace = 0.1;

double share_of(double elapsed_s, double time_constant_s) {
  return 1 - std::exp(-elapsed_s / time_constant_s);
}

}  // namespace

void FaceTracker::Framing::approach(const Framing& goal, double share) {
  right = std::lerp(right, goal.right, share);
  down = std::lerp(down, goal.down, share);
  scale = std::lerp(scale, goal.scale, share);
}

Square FaceTracker::Framing::applied_to(Square aligned) const {
  return {aligned.centre_x + right * aligned.side, aligned.centre_y + down * aligned.side,
          scale * aligned.side};
}

FaceTracker::Framing FaceTracker::Framing::between(Square aligned, Square face) {
  return {(face.centre_x - aligned.centre_x) / aligned.side,
          (face.centre_y - aligned.centre_y) / aligned.side, face.side / aligned.side};
}

FaceTracker::FaceTracker(std::unique_ptr<FaceDetector> detector) : finder_(std::move(detector)) {}

Sighting FaceTracker::follow(const Picture& picture) {
  while (!looks_.empty() && picture.time_s >= looks_.front().time_s + kCompanyS) looks_.pop_front();
  const bool was_held = !lost_;
  const bool held = track_ && keep_up(picture);
  if (held) lost_.reset();
  if (!held && was_held) lose(why_no_face(picture));

  const bool due = !detected_s_ || picture.time_s >= *detected_s_ + kDetectEveryS;
  bool new_face = false;
  if (due || held != was_held) {
    detected_s_ = picture.time_s;
    if (held) {
      confirm(picture);
    } else if (settled_) {
      find_again(picture);
    } else {
      new_face = choose(picture);
    }
  }
  return lost_ ? Sighting{lost_} : sighting(new_face);
}

bool FaceTracker::keep_up(const Picture& picture) {
  Alignment found = align(picture, track_->key, track_->aligned);
  if (found.likeness < kSameFace) found = search(picture, track_->key, track_->aligned);
  if (found.likeness < kSameFace) return false;
  // Keys change by small steps, and could so pass to another face that slides in front.
  const auto shows_it = [&](const View& view) {
    return likeness(view.patch, found.patch) >= kKnownFace;
  };
  const bool is_known = std::any_of(views_.rbegin(), views_.rend(), shows_it);
  if (!is_known && (rival_seen_within(kCompanyS, picture) || finds_rival())) return false;
  move_to(picture, found);
  return true;
}

bool FaceTracker::finds_rival() {
  for (; !looks_.empty(); looks_.pop_back()) {
    const LookAround& look = looks_.back();
    const auto is_rival = [&](Square other) {
      return other.side >= kRivalSize * look.face.side && !coincide(other, look.face);
    };
    if (std::ranges::any_of(finder_.faces_in(look.surroundings), is_rival)) {
      rival_seen_s_ = look.time_s;
      looks_.clear();
      return true;
    }
  }
  return false;
}

void FaceTracker::move_to(const Picture& picture, const Alignment& found) {
  Track& track = *track_;
  const double elapsed_s = picture.time_s - track.seen_s;
  const Framing step = Framing::between(track.aligned, found.where);
  const double speed = std::hypot(step.right, step.down, step.scale - 1) / elapsed_s;
  track.speed = std::lerp(track.speed, speed, share_of(elapsed_s, kSpeedTimeS));
  track.framing.approach(track.mean_detection, share_of(elapsed_s, kFramingTimeS));
  track.seen_s = picture.time_s;
  track.aligned = found.where;
  track.latest = found.patch;
  if (found.likeness < kFreshKey) track.key = found.patch;
}

void FaceTracker::confirm(const Picture& picture) {
  Track& track = *track_;
  const Square face = track.framing.applied_to(track.aligned);
  if (!settled_ || picture.time_s >= looked_around_s_ + kLookAroundEveryS) {
    looked_around_s_ = picture.time_s;
    looks_.push_back({picture.time_s, face, finder_.surroundings(picture, face)});
    if (!settled_ && finds_rival()) return drop(Trouble::several_faces);
  }

  const std::optional<Square> detected = finder_.near(picture, face);
  if (!detected) {
    // The detector misses faces that are turned or partly outside, but they look much as before.
    if (picture.time_s < track.confirmed_s + kUnconfirmedS) return;
    if (!settled_) return drop(Trouble::no_face);
    if (likeness(views_.back().patch, track.latest) < kStillAFace) lose(Trouble::no_face);
    return;
  }
  track.confirmed_s = picture.time_s;
  settled_ = settled_ || picture.time_s >= track.chosen_s + kSettleS;
  track.detections = std::min(track.detections + 1, kAveragedDetections);
  track.mean_detection.approach(Framing::between(track.aligned, *detected), 1 / track.detections);

  // Each new key adds a little drift. Put the aligned square back on the face; the crop stays.
  if (std::hypot(track.framing.right, track.framing.down, track.framing.scale - 1) > 0.2) {
    track.mean_detection = Framing::between(face, track.mean_detection.applied_to(track.aligned));
    track.framing = {};
    track.aligned = face;
    track.key = track.latest = Patch(picture, face);
  }
  remember_view();
}

void FaceTracker::remember_view() {
  // A view takes the place of one much like it, so that the views stay varied.
  const auto similar = std::ranges::find_if(
      views_, [&](const View& view) { return likeness(view.patch, track_->latest) > 0.9; });
  if (similar != views_.end()) {
    std::rotate(similar, similar + 1, views_.end());
    return;
  }
  if (views_.size() == kMaxViews) views_.pop_front();
  views_.push_back({track_->latest, track_->mean_detection});
}

bool FaceTracker::choose(const Picture& picture) {
  const Squares faces = finder_.anywhere(picture);
  if (faces.size() > 1 && faces[1].side >= kRivalSize * faces[0].side) {
    rival_seen_s_ = picture.time_s;
  }
  if (rival_seen_within(kSettleS, picture)) {
    drop(Trouble::several_faces);
    return false;
  }
  if (faces.empty()) {
    lose(why_no_face(picture));
    return false;
  }
  const Patch patch(picture, faces[0]);
  track_ = Track{faces[0], patch, patch};
  track_->chosen_s = track_->seen_s = track_->confirmed_s = picture.time_s;
  views_.assign(1, {patch, {}});
  lost_.reset();
  return true;
}

void FaceTracker::find_again(const Picture& picture) {
  const Squares faces = finder_.anywhere(picture);
  std::optional<Alignment> best;
  Framing best_framing;
  for (const Square& face : faces) {
    for (const View& view : views_) {
      const double side = face.side / view.framing.scale;
      const Square guess{face.centre_x - view.framing.right * side,
                         face.centre_y - view.framing.down * side, side};
      const Alignment found = align(picture, view.patch, guess);
      if (found.likeness < kSameFace) continue;
      if (best && !coincide(best->where, found.where)) {
        lose(Trouble::several_faces);
        return;
      }
      if (best && found.likeness <= best->likeness) continue;
      best = found;
      best_framing = view.framing;
    }
  }
  if (!best) {
    const Trouble trouble = why_no_face(picture);
    lose(faces.empty() || trouble != Trouble::no_face ? trouble : Trouble::another_face);
    return;
  }
  move_to(picture, *best);
  track_->key = best->patch;
  track_->framing = track_->mean_detection = best_framing;
  track_->confirmed_s = picture.time_s;
  lost_.reset();
}

void FaceTracker::lose(Trouble trouble) {
  lost_ = trouble;
  if (track_) track_->key = views_.back().patch;
}

void FaceTracker::drop(Trouble trouble) {
  lost_ = trouble;
  track_.reset();
}

bool FaceTracker::rival_seen_within(double seconds, const Picture& picture) const {
  return rival_seen_s_ && picture.time_s < *rival_seen_s_ + seconds;
}

Trouble FaceTracker::why_no_face(const Picture& picture) const {
  float brightness = 0;
  sample_brightness(picture, picture.whole(), 1, {&brightness, 1});
  if (brightness < kDarkestFace) return Trouble::too_dark;
  const bool left_in_a_hurry =
      track_ && track_->speed > kMaxSpeed / 2 && picture.time_s < track_->seen_s + 1;
  return left_in_a_hurry ? Trouble::moving : Trouble::no_face;
}

Sighting FaceTracker::sighting(bool new_face) const {
  const Square face = track_->framing.applied_to(track_->aligned);
  const Rectangle square = face.rectangle();
  Sighting result{
      std::nullopt,
      {square.left + 0.08 * face.side, square.top - 0.07 * face.side, 0.85 * face.side, face.side},
      track_->latest,
      new_face,
      settled_};
  if (face.side < kSmallestFacePixels) {
    result.trouble = Trouble::too_small;
  } else if (track_->latest.brightness() < kDarkestFace) {
    result.trouble = Trouble::too_dark;
  } else if (track_->speed > kMaxSpeed) {
    result.trouble = Trouble::moving;
  }
  return result;
}

}  // namespace samepulse::camera

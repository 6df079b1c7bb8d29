#include "io/video/live_face.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/camera/face_reader.hpp"
#include "io/video/backend.hpp"
#include "io/video/models.hpp"

namespace samepulse::video {
namespace {

using camera::Picture;
using camera::Trouble;

/// The face's width in a crop, which leaves it room to move.
constexpr double kFacePixels = 62;
/// The aim follows a face that is this many pixels off centre.
constexpr double kMostOffCentre = 7;
/// A face that would need more enlarging than this is too far away.
constexpr double kMostScale = 2.5;
/// Without whole views, another face could come into the picture unseen.
constexpr double kOldestViewS = 3;
constexpr double kDarkestView = 0.1;
/// With no sign of liveness for this long, the person is asked for one.
constexpr double kAskToBlinkS = 3;

constexpr float kFullScale = 65535;
constexpr float kNoColour = 32768;

std::uint16_t to_sample(float value) {
  return static_cast<std::uint16_t>(std::clamp(value, 0.0F, kFullScale));
}

/// A picture that snapshots are painted on. It has 16 bits, so that the change of colour space
/// rounds none of the pulse away.
class Canvas {
 public:
  Canvas(int width, int height) : width_(width), height_(height) {
    for (auto& plane : planes_) plane.resize(static_cast<std::size_t>(width) * height);
  }

  /// Pixel for pixel, at its own place, which must lie within the canvas.
  void paste(const Snapshot& snapshot) {
    const Picture shares;
    const float green_share = 1 - shares.red_share - shares.blue_share;
    const std::uint8_t* pixel = snapshot.pixels.data();
    for (int y = 0; y < snapshot.height; ++y) {
      std::size_t at = static_cast<std::size_t>(snapshot.top + y) * width_ + snapshot.left;
      for (int x = 0; x < snapshot.width; ++x, ++at, pixel += 3) {
        const auto level = [pixel](int colour) {
          return static_cast<float>(pixel[colour]) * (kFullScale / 255);
        };
        const float luma =
            shares.red_share * level(0) + green_share * level(1) + shares.blue_share * level(2);
        planes_[0][at] = to_sample(luma);
        planes_[1][at] = to_sample(kNoColour + (level(2) - luma) / (2 * (1 - shares.blue_share)));
        planes_[2][at] = to_sample(kNoColour + (level(0) - luma) / (2 * (1 - shares.red_share)));
      }
    }
  }

  /// Stretches another canvas over all of this one.
  void cover_with(const Canvas& other) {
    Picture source = other.picture(0);
    std::vector<float> cells(planes_[0].size());
    for (std::size_t i = 0; i < planes_.size(); ++i) {
      source.planes[0] = source.planes[i];
      sample_brightness(source, source.whole(), width_, cells);
      std::ranges::transform(cells, planes_[i].begin(),
                             [](float cell) { return to_sample(cell * kFullScale); });
    }
  }

  /// Valid until the next change.
  [[nodiscard]] Picture picture(double time_s) const {
    Picture picture;
    picture.time_s = time_s;
    picture.width = width_;
    picture.height = height_;
    picture.bits = 16;
    picture.full_range = true;
    for (std::size_t i = 0; i < planes_.size(); ++i) {
      picture.planes[i] = {reinterpret_cast<const std::uint8_t*>(planes_[i].data()),
                           std::ptrdiff_t{2} * width_, width_, height_};
    }
    return picture;
  }

 private:
  int width_;
  int height_;
  std::array<std::vector<std::uint16_t>, 3> planes_;
};

class Reader final : public LiveFace {
 public:
  explicit Reader(CameraMethod method)
      : finder_(backend().make_face_detector()),
        face_(backend().make_face_detector(), face_extractor(method), troubles_) {}

  News push(const Snapshot& snapshot) override {
    news_ = {};
    if (snapshot.is_crop) {
      take_crop(snapshot);
    } else {
      take_view(snapshot);
    }
    if (trouble_) {
      news_.advice = advice(*trouble_);
    } else if (awaits_liveness() && last_s_ > *starts_s_ + kAskToBlinkS) {
      news_.advice = "blink, to show that this is no photograph";
    }
    return std::move(news_);
  }

  [[nodiscard]] std::optional<std::string> trouble_since(double from_s) const override {
    std::optional<Trouble> worst = starts_s_ ? troubles_.worst(from_s, *last_s_) : trouble_;
    if (!worst && awaits_liveness() && last_s_ > *starts_s_ + kAskToBlinkS)
      worst = Trouble::still_picture;
    return worst ? std::optional(advice(*worst)) : std::nullopt;
  }

 private:
  [[nodiscard]] bool awaits_liveness() const { return starts_s_ && !gave_pulse_; }

  void take_view(const Snapshot& snapshot) {
    Canvas view(snapshot.width, snapshot.height);
    view.paste(snapshot);
    if (!canvas_) find_face(view.picture(snapshot.time_s));
    if (!canvas_) return;
    canvas_->cover_with(view);
    view_s_ = snapshot.time_s;
  }

  void find_face(const Picture& view) {
    const camera::Squares faces = finder_.anywhere(view);
    if (faces.empty()) {
      float brightness = 0;
      sample_brightness(view, view.whole(), 1, {&brightness, 1});
      trouble_ = brightness < kDarkestView ? Trouble::too_dark : Trouble::no_face;
      return;
    }
    const camera::Square face = faces.front();
    const double scale =
        std::max(kFacePixels / face.side, Aim::kSide / std::min(view.width, view.height));
    if (scale > kMostScale) {
      trouble_ = Trouble::too_small;
      return;
    }
    aim_.width = static_cast<int>(std::ceil(view.width * scale));
    aim_.height = static_cast<int>(std::ceil(view.height * scale));
    canvas_.emplace(aim_.width, aim_.height);
    news_.aim = aim_ = aimed_at(face.centre_x * scale, face.centre_y * scale);
    trouble_.reset();
  }

  [[nodiscard]] Aim aimed_at(double x, double y) const {
    const auto corner = [](double centre, int length) {
      return std::clamp(static_cast<int>(centre) - Aim::kSide / 2, 0, length - Aim::kSide);
    };
    return {aim_.width, aim_.height, corner(x, aim_.width), corner(y, aim_.height)};
  }

  void take_crop(const Snapshot& crop) {
    if (!canvas_ || crop.left + crop.width > aim_.width || crop.top + crop.height > aim_.height)
      return;
    const double before_s = std::exchange(last_s_, crop.time_s).value_or(crop.time_s);
    if (crop.time_s > view_s_ + kOldestViewS) {
      trouble_ = Trouble::missing_pictures;
    } else {
      read(crop);
    }
    if (crop.time_s - before_s > kMaxBridgedGapS) trouble_ = Trouble::missing_pictures;
    if (trouble_) troubles_.add(before_s, crop.time_s, *trouble_);
  }

  void read(const Snapshot& crop) {
    canvas_->paste(crop);
    const camera::Rectangle fresh{static_cast<double>(crop.left), static_cast<double>(crop.top),
                                  Aim::kSide, Aim::kSide};
    const camera::Sighting sighting = face_.look(canvas_->picture(crop.time_s), fresh);
    trouble_ = sighting.trouble;
    if (sighting.crop.width > 0) follow(sighting.crop);
    if (sighting.new_face) chosen_s_ = crop.time_s;
    if (sighting.settled && !starts_s_)
      news_.starts_s = starts_s_ = std::max(crop.time_s, chosen_s_ + face_.pulse().warm_up_s());
    while (const auto frame = starts_s_ ? face_.pulse().take() : std::nullopt) {
      news_.pulse.push_back(*frame);
      gave_pulse_ = true;
    }
  }

  void follow(camera::Rectangle face) {
    const Aim wanted = aimed_at(face.left + face.width / 2, face.top + face.height / 2);
    if (std::hypot(wanted.left - aim_.left, wanted.top - aim_.top) > kMostOffCentre)
      news_.aim = aim_ = wanted;
  }

  camera::TroubleLog troubles_;
  camera::FaceFinder finder_;
  camera::FaceReader face_;
  std::optional<Canvas> canvas_;
  Aim aim_;
  News news_;
  std::optional<Trouble> trouble_ = Trouble::missing_pictures;
  double view_s_ = 0;
  double chosen_s_ = 0;
  std::optional<double> last_s_;
  std::optional<double> starts_s_;
  bool gave_pulse_ = false;
};

}  // namespace

std::unique_ptr<LiveFace> LiveFace::open(CameraMethod method) {
  return std::make_unique<Reader>(method);
}

}  // namespace samepulse::video

#include "io/video/open_video.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/camera/face_reader.hpp"
#include "core/camera/fingertip.hpp"
#include "core/camera/pulse_liveness.hpp"
#include "io/video/backend.hpp"
#include "io/video/container.hpp"
#include "io/video/models.hpp"
#include "io/video/network_alone.hpp"

namespace samepulse::video {
namespace {

using camera::Lens;
using camera::Picture;
using camera::Trouble;

/// What reads a face, such as "skin colour and TN-rPPG".
std::string title_of(CameraMethod method) {
  if (method == CameraMethod::pos) return "POS";
  if (method == CameraMethod::pbv) return "PBV";
  std::string title = method == CameraMethod::tn_rppg ? "" : "skin colour";
  const std::vector<const Model*> models = models_for(method);
  for (const Model* model : models) {
    if (!title.empty()) title += model == models.back() ? " and " : ", ";
    title += model->title;
  }
  return title;
}

/// With `automatic`, it looks for both a face and a fingertip until one of them is sure.
class VideoSource final : public io::Source {
 public:
  VideoSource(std::unique_ptr<Decoder> decoder, VideoOptions options, Fused fused = Fused::yes)
      : options_(std::move(options)), decoder_(std::move(decoder)) {
    if (options_.method != CameraMethod::fingertip)
      face_.emplace(backend().make_face_detector(), face_extractor(options_.method, fused),
                    troubles_);
    if (options_.method == CameraMethod::fingertip || options_.method == CameraMethod::automatic) {
      fingertip_.emplace(camera::PulseReader::Parts{std::make_unique<camera::Fingertip>(),
                                                    std::make_unique<camera::FingertipLiveness>(),
                                                    Trouble::no_fingertip_pulse},
                         fingertip_troubles_);
    }
    name_format();
  }

  [[nodiscard]] const io::SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    while (true) {
      std::optional<Frame> frame = chosen_ != nullptr ? chosen_->take() : std::nullopt;
      if (frame || !decoder_) return frame;
      read_picture();
    }
  }

  [[nodiscard]] std::optional<std::string> trouble(double from_s, double to_s) const override {
    std::optional<Trouble> worst = troubles_.worst(from_s, to_s);
    if (!worst && !face_) worst = fingertip_troubles_.worst(from_s, to_s);
    return worst ? std::optional(advice(*worst)) : std::nullopt;
  }

 private:
  void read_picture() {
    const std::optional<Picture> picture = decoder_->next();
    if (!picture || picture->time_s > options_.end_s) {
      if (face_) face_->pulse().finish();
      if (fingertip_) fingertip_->finish();
      decoder_.reset();
      return;
    }
    const double now_s = picture->time_s;
    if (now_s < options_.start_s - options_.warm_up_s) return;
    const double before_s = std::exchange(last_s_, now_s).value_or(now_s);
    std::optional<Trouble> trouble = look(options_.edit ? options_.edit(*picture) : *picture);
    if (now_s - before_s > kMaxBridgedGapS) trouble = Trouble::missing_pictures;
    if (trouble) troubles_.add(before_s, now_s, *trouble);
  }

  std::optional<Trouble> look(const Picture& picture) {
    if (!fingertip_) return look_at_face(picture);
    const camera::Crop whole = sample_crop(picture, picture.whole());
    const Lens lens = camera::classify_lens(whole);
    if (lens == Lens::open || lens == Lens::dark) {
      fingertip_->advance(picture.time_s);
      if (face_) return look_at_face(picture);
      return lens == Lens::dark ? Trouble::too_dark : Trouble::no_fingertip;
    }
    fingertip_->push(picture.time_s, whole);
    if (chosen_ == nullptr && fingertip_->has_been_live()) choose_fingertip();
    if (!face_) return std::nullopt;
    face_->pulse().advance(picture.time_s);
    return lens == Lens::red_glow ? Trouble::no_fingertip_pulse : Trouble::no_face;
  }

  std::optional<Trouble> look_at_face(const Picture& picture) {
    const camera::Sighting sighting = face_->look(picture);
    if (sighting.trouble) return sighting.trouble;
    if (chosen_ == nullptr && sighting.settled) choose_face();
    return std::nullopt;
  }

  void choose_face() {
    chosen_ = &face_->pulse();
    fingertip_.reset();
    note(fmt::format("Reading the face's pulse by {}.", title_of(options_.method)));
  }

  void choose_fingertip() {
    chosen_ = &*fingertip_;
    face_.reset();
    // Until now, a fingertip that had yet to show its pulse was logged as trouble.
    troubles_ = {};
    name_format();
    note("Reading the pulse of a fingertip on the lens.");
  }

  void name_format() {
    info_.format = face_ ? "face video, " + title_of(options_.method) : "fingertip video";
  }

  void note(const std::string& message) const {
    if (options_.note && options_.method == CameraMethod::automatic) options_.note(message);
  }

  VideoOptions options_;
  io::SourceInfo info_{"", camera::kCropRateHz, {"pulse"}, Polarity::up, {}};
  std::unique_ptr<Decoder> decoder_;
  std::optional<double> last_s_;
  camera::TroubleLog troubles_;
  /// Apart, since a plain wall in a face video is no fingertip without a pulse.
  camera::TroubleLog fingertip_troubles_;

  std::optional<camera::FaceReader> face_;
  std::optional<camera::PulseReader> fingertip_;
  camera::PulseReader* chosen_ = nullptr;
};

std::unique_ptr<Decoder> decoder_of(const std::filesystem::path& path,
                                    const VideoOptions& options) {
  require_whole_file(path);
  return backend().open_decoder(path, options.start_s - options.warm_up_s);
}

}  // namespace

std::unique_ptr<io::Source> open_video(const std::filesystem::path& path,
                                       const VideoOptions& options) {
  return open_pictures(decoder_of(path, options), options);
}

std::unique_ptr<io::Source> open_video_by_network_alone(const std::filesystem::path& path,
                                                        const VideoOptions& options) {
  return std::make_unique<VideoSource>(decoder_of(path, options), options, Fused::no);
}

std::unique_ptr<io::Source> open_pictures(std::unique_ptr<Decoder> pictures,
                                          const VideoOptions& options) {
  return std::make_unique<VideoSource>(std::move(pictures), options);
}

}  // namespace samepulse::video

#include "video/open_video.hpp"

#include <deque>

#include "camera/pos_extractor.hpp"
#include "camera/pulse_stream.hpp"
#include "io/input_error.hpp"
#include "video/container.hpp"
#include "video/face_tracker.hpp"

namespace samepulse::video {
namespace {

constexpr double kWarmUpS = 4;

class VideoSource final : public io::Source {
 public:
  VideoSource(const std::filesystem::path& path, const VideoOptions& options)
      : decoder_(backend().open_decoder(path, options.start_s - kWarmUpS)) {}

  [[nodiscard]] const io::SourceInfo& info() const override { return info_; }

  std::optional<Frame> next() override {
    while (decoder_ && (frames_.empty() || !settled_)) read_picture();
    if (frames_.empty() || !settled_) return std::nullopt;
    const Frame frame = frames_.front();
    frames_.pop_front();
    return frame;
  }

  [[nodiscard]] std::optional<std::string> trouble(double from_s, double to_s) const override {
    const std::optional<Trouble> worst = troubles_.worst(from_s, to_s);
    return worst ? std::optional(advice(*worst)) : std::nullopt;
  }

 private:
  void read_picture() {
    const std::optional<Picture> picture = decoder_->next();
    if (!picture) {
      stream_.finish(now_s_.value_or(0));
      decoder_.reset();
      return;
    }
    const Sighting sighting = tracker_.follow(*picture);
    const double before_s = now_s_.value_or(picture->time_s);
    now_s_ = picture->time_s;
    if (sighting.new_face) {
      stream_.finish(*now_s_);
      frames_.clear();
    }
    if (sighting.trouble) {
      troubles_.add(before_s, *now_s_, *sighting.trouble);
      stream_.advance(*now_s_);
      return;
    }
    settled_ = sighting.settled;
    stream_.push(*now_s_, sample_crop(*picture, sighting.crop));
  }

  io::SourceInfo info_{"face video, POS", camera::kCropRateHz, {"pulse"}, Polarity::up, {}};
  std::unique_ptr<Decoder> decoder_;
  FaceTracker tracker_{backend().make_face_detector()};
  camera::PosExtractor extractor_;
  camera::PulseStream stream_{extractor_, [this](const Frame& frame) { frames_.push_back(frame); }};
  std::deque<Frame> frames_;
  TroubleLog troubles_;
  std::optional<double> now_s_;
  bool settled_ = false;
};

}  // namespace

std::unique_ptr<io::Source> open_video(const std::filesystem::path& path,
                                       const VideoOptions& options) {
  require_whole_file(path);
  if (options.method != CameraMethod::automatic && options.method != CameraMethod::pos) {
    throw io::InputError("POS is the only camera method in this build");
  }
  return std::make_unique<VideoSource>(path, options);
}

}  // namespace samepulse::video

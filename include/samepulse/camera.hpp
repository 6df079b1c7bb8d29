#pragma once

#include <samepulse/camera.h>

#include <array>
#include <memory>
#include <optional>
#include <span>

/// The camera's C++ API. It wraps the C API, whose header says what each call does, and never
/// throws.
namespace samepulse {
inline namespace v1 {

using CameraStatus = samepulse_camera_status;
using Advice = samepulse_advice;
using View = samepulse_view;

/// One look at one face. If it couldn't be made, or was moved from, it refuses every request.
class Camera {
 public:
  /// One instant of the pulse, for `Wearer::push_token(sample.times_s(), sample.values())`.
  struct Sample {
    double time_s = 0;
    std::size_t channels = 0;
    std::array<double, 8> pulse{};

    [[nodiscard]] std::span<const double> times_s() const noexcept { return {&time_s, 1}; }
    [[nodiscard]] std::span<const double> values() const noexcept {
      return {pulse.data(), channels};
    }
  };

  explicit Camera(std::span<const samepulse_bytes> weights = {},
                  std::uint64_t extractors = 0) noexcept {
    samepulse_camera_options options{};
    options.extractors = extractors;
    options.weights = weights.data();
    options.weights_count = weights.size();
    samepulse_camera* camera = nullptr;
    status_ = samepulse_camera_create(&options, &camera);
    camera_.reset(camera);
  }

  /// Why it couldn't be made, or `SAMEPULSE_CAMERA_OK`.
  [[nodiscard]] CameraStatus status() const noexcept { return status_; }
  explicit operator bool() const noexcept { return camera_ != nullptr; }

  CameraStatus push(const samepulse_picture& picture) noexcept {
    return samepulse_camera_push(camera_.get(), &picture);
  }
  CameraStatus finish() noexcept { return samepulse_camera_finish(camera_.get()); }
  CameraStatus drop(std::uint32_t extractor) noexcept {
    return samepulse_camera_drop(camera_.get(), extractor);
  }

  [[nodiscard]] std::size_t channels() const noexcept {
    return samepulse_camera_channels(camera_.get());
  }
  std::optional<Sample> poll() noexcept {
    Sample sample{.channels = channels()};
    if (samepulse_camera_poll(camera_.get(), &sample.time_s, sample.pulse.data(), 1) == 0)
      return std::nullopt;
    return sample;
  }
  [[nodiscard]] View view() const noexcept {
    View view{};
    samepulse_camera_get_view(camera_.get(), &view);
    return view;
  }
  [[nodiscard]] Advice explain(double from_s) const noexcept {
    return samepulse_camera_explain(camera_.get(), from_s);
  }

 private:
  struct Destroy {
    void operator()(samepulse_camera* camera) const noexcept { samepulse_camera_destroy(camera); }
  };

  std::unique_ptr<samepulse_camera, Destroy> camera_;
  CameraStatus status_;
};

}  // namespace v1
}  // namespace samepulse

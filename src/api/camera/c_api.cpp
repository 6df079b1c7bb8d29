// The boundary: it checks arguments, stops exceptions, and wipes the stack.
#include <algorithm>
#include <cmath>
#include <new>

#include "api/arguments.hpp"
#include "api/camera/extractors.hpp"
#include "api/camera/pictures.hpp"
#include "core/camera/live_look.hpp"

using samepulse::api::take;
using samepulse::camera::Trouble;

struct samepulse_camera : samepulse::camera::Wiped {
  explicit samepulse_camera(samepulse::api::Extractors extractors)
      : extractor(*extractors.together),
        running(extractors.running),
        look(samepulse::embedded::kFaceModel, std::move(extractors.together)) {}

  /// The look owns it.
  samepulse::camera::Extractor& extractor;
  std::uint32_t running;
  samepulse::camera::LiveLook look;
  /// Why it takes no more pictures.
  samepulse_camera_status ended = SAMEPULSE_CAMERA_OK;
};

namespace {

/// The extractors' pulses are fused into one.
constexpr size_t kChannels = 1;

/// With padding at the end, a new field would lie within an older caller's size.
static_assert(sizeof(samepulse_camera_options) ==
              offsetof(samepulse_camera_options, weights_count) + sizeof(size_t));
static_assert(sizeof(samepulse_picture) ==
              offsetof(samepulse_picture, planes) + 3 * sizeof(samepulse_plane));
static_assert(sizeof(samepulse_view) == offsetof(samepulse_view, extractors) + sizeof(uint32_t));

/// In the order of `samepulse_advice`, which begins with none.
constexpr std::array kAdvised{
    Trouble::no_face,          Trouble::too_small,     Trouble::too_dark,
    Trouble::moving,           Trouble::several_faces, Trouble::another_face,
    Trouble::missing_pictures, Trouble::not_yet_live,  Trouble::still_picture};
static_assert(kAdvised.size() == SAMEPULSE_ADVICE_STILL_PICTURE);

samepulse_advice advice_for(std::optional<Trouble> trouble) {
  const auto found = std::ranges::find(kAdvised, trouble.value_or(Trouble::no_fingertip));
  if (found == kAdvised.end()) return SAMEPULSE_ADVICE_NONE;
  return static_cast<samepulse_advice>(found - kAdvised.begin() + 1);
}

const char* words_for(samepulse_advice advice, const char* (*words)(Trouble)) {
  const std::size_t index = static_cast<std::size_t>(advice) - 1;
  return index < kAdvised.size() ? words(kAdvised[index]) : "";
}

/// Crops and patches lie deeper in the stack than `signal::wipe_stack` reaches. ASan would leave
/// margins around the array unwiped.
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_deep_stack() {
  std::array<unsigned char, std::size_t{160} * 1024> below{};
  samepulse::signal::keep_writes(&below);
}

/// Not inlined, so that all its work lies in the stack that is wiped.
template <typename Work>
[[gnu::noinline]] samepulse_camera_status attempt(const Work& work) {
  try {
    work();
    return SAMEPULSE_CAMERA_OK;
  } catch (const std::bad_alloc&) {
    return SAMEPULSE_CAMERA_OUT_OF_MEMORY;
  }
}

template <typename Work>
samepulse_camera_status work_on(samepulse_camera& camera, const Work& work) {
  camera.ended = attempt(work);
  wipe_deep_stack();
  return camera.ended;
}

samepulse_camera_status check(const samepulse_camera* camera) {
  return camera != nullptr ? camera->ended : SAMEPULSE_CAMERA_INVALID_ARGUMENT;
}

}  // namespace

const char* samepulse_camera_status_text(samepulse_camera_status status) noexcept {
  switch (status) {
    case SAMEPULSE_CAMERA_OK:
      return "done";
    case SAMEPULSE_CAMERA_INVALID_ARGUMENT:
      return "an argument is null or out of range";
    case SAMEPULSE_CAMERA_OUT_OF_MEMORY:
      return "out of memory";
    case SAMEPULSE_CAMERA_BAD_WEIGHTS:
      return "a network's weights are missing, damaged, or not the published ones";
    case SAMEPULSE_CAMERA_BAD_FORMAT:
      return "the picture's format, rotation, range or matrix is unknown";
    case SAMEPULSE_CAMERA_BAD_SIZE:
      return "the picture's sides must be from 16 to 8192 pixels, and its planes must hold them";
    case SAMEPULSE_CAMERA_BAD_STRIDE:
      return "a plane's stride doesn't fit its rows or its pixels";
    case SAMEPULSE_CAMERA_BAD_TIME:
      return "the picture's time is out of range, or no later than the last one's";
    case SAMEPULSE_CAMERA_FINISHED:
      return "the camera was finished: create another";
  }
  return "unknown status";
}

const char* samepulse_advice_code(samepulse_advice advice) noexcept {
  return words_for(advice, samepulse::camera::code);
}

const char* samepulse_advice_text(samepulse_advice advice) noexcept {
  return words_for(advice, samepulse::camera::advice);
}

samepulse_camera_status samepulse_camera_create_sized(const samepulse_camera_options* options,
                                                      size_t size,
                                                      samepulse_camera** camera) noexcept try {
  if (camera == nullptr) return SAMEPULSE_CAMERA_INVALID_ARGUMENT;
  *camera = nullptr;
  const auto ours = options != nullptr ? take(*options, size) : samepulse_camera_options{};
  if (!ours) return SAMEPULSE_CAMERA_INVALID_ARGUMENT;
  samepulse::api::Extractors extractors;
  if (const auto status = make_extractors(*ours, extractors)) return status;
  *camera = new samepulse_camera(std::move(extractors));
  return SAMEPULSE_CAMERA_OK;
} catch (const std::bad_alloc&) {
  return SAMEPULSE_CAMERA_OUT_OF_MEMORY;
} catch (...) {
  return SAMEPULSE_CAMERA_BAD_WEIGHTS;
}

void samepulse_camera_destroy(samepulse_camera* camera) noexcept {
  delete camera;
}

samepulse_camera_status samepulse_camera_push_sized(samepulse_camera* camera,
                                                    const samepulse_picture* picture,
                                                    size_t size) noexcept {
  if (const auto status = check(camera)) return status;
  const auto given = picture != nullptr ? take(*picture, size) : std::nullopt;
  if (!given) return SAMEPULSE_CAMERA_INVALID_ARGUMENT;
  samepulse::camera::Picture ours;
  if (const auto status = samepulse::api::read_picture(*given, ours)) return status;
  if (!samepulse::api::is_time(ours.time_s) || ours.time_s <= camera->look.last_s())
    return SAMEPULSE_CAMERA_BAD_TIME;
  return work_on(*camera, [&] { camera->look.push(ours); });
}

samepulse_camera_status samepulse_camera_finish(samepulse_camera* camera) noexcept {
  if (const auto status = check(camera)) return status;
  if (const auto status = work_on(*camera, [&] { camera->look.finish(); })) return status;
  camera->ended = SAMEPULSE_CAMERA_FINISHED;
  return SAMEPULSE_CAMERA_OK;
}

samepulse_camera_status samepulse_camera_drop(samepulse_camera* camera,
                                              uint32_t extractor) noexcept {
  if (const auto status = check(camera)) return status;
  using enum samepulse::camera::Network;
  const bool dropped =
      (extractor == SAMEPULSE_EXTRACTOR_ME_RPPG && camera->extractor.drop(me_rppg)) ||
      (extractor == SAMEPULSE_EXTRACTOR_TN_RPPG && camera->extractor.drop(tn_rppg));
  if (!dropped) return SAMEPULSE_CAMERA_INVALID_ARGUMENT;
  camera->running &= ~extractor;
  return SAMEPULSE_CAMERA_OK;
}

size_t samepulse_camera_channels(const samepulse_camera* camera) noexcept {
  return camera != nullptr ? kChannels : 0;
}

size_t samepulse_camera_poll(samepulse_camera* camera, double* times_s, double* values,
                             size_t most) noexcept {
  if (camera == nullptr || times_s == nullptr || values == nullptr) return 0;
  size_t count = 0;
  while (const auto frame = count < most ? camera->look.take() : std::nullopt) {
    times_s[count++] = frame->time_s;
    values = std::copy_n(frame->pulse.begin(), kChannels, values);
  }
  return count;
}

void samepulse_camera_get_view_sized(const samepulse_camera* camera, samepulse_view* view,
                                     size_t size) noexcept {
  if (view == nullptr) return;
  samepulse_view ours{};
  ours.starts_s = NAN;
  if (camera != nullptr) {
    const auto [left, top, width, height] = camera->look.face();
    ours = {left,
            top,
            width,
            height,
            camera->look.starts_s().value_or(NAN),
            static_cast<double>(camera->extractor.timing().warm_up_crops) /
                samepulse::camera::kCropRateHz,
            advice_for(camera->look.trouble()),
            camera->running};
  }
  samepulse::api::give(ours, view, size);
}

samepulse_advice samepulse_camera_explain(const samepulse_camera* camera, double from_s) noexcept {
  return camera != nullptr ? advice_for(camera->look.trouble_since(from_s)) : SAMEPULSE_ADVICE_NONE;
}

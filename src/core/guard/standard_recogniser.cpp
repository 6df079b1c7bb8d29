#include "core/guard/standard_recogniser.hpp"

#include <algorithm>

#include "core/guard/change_detector.hpp"
#include "core/guard/cusum_detector.hpp"

namespace samepulse::guard {
namespace {

/// So many of the enrolled windows must pass the pulse check too.
constexpr std::size_t kCheckedWindows = 3;
constexpr auto kCheckedSamples = static_cast<std::size_t>(6.5 * Encoder::kRateHz);
constexpr std::size_t kRecentSamples = signal::Liveness::kPiece;
/// What is left of the mean liveness after each window.
constexpr double kLivenessMemory = 0.6;
constexpr double kLively = 1.9;
constexpr double kLifeless = 0.2;
constexpr float kCleanQuality = 0.3F;
/// The size follows a weakening pulse quickly, or that would be taken for a flat line.
constexpr float kShrinkStep = 0.25F;
constexpr float kGrowthStep = 0.02F;
/// A poor window is mostly motion.
constexpr float kPulseShareOfPoor = 0.3F;
/// A size counts if the wearer is recognised this many windows later, so that the last moments of
/// a pulse don't shrink it.
constexpr std::int64_t kSizeDelay = 3;

std::unique_ptr<Detector> make_detector(const nn::Model& model, Thresholds thresholds) {
  if (Scorer::is_in(model, kWearerScorer))
    return std::make_unique<CusumDetector>(model, thresholds);
  return std::make_unique<ChangeDetector>(model, thresholds);
}

}  // namespace

StandardRecogniser::StandardRecogniser(const nn::Model& model, Thresholds thresholds)
    : encoder_(model),
      gate_(model, encoder_.summary().size()),
      detector_(make_detector(model, thresholds)),
      check_(Encoder::kRateHz, kRecentSamples / Encoder::kRateHz),
      recent_(kRecentSamples),
      sizes_(kSizeDelay + 1) {
  if (Scorer::is_in(model, kHeartScorer)) heart_gate_.emplace(model);
}

Finding StandardRecogniser::push(double value) {
  recent_.push(value);
  auto window = encoder_.push(value);
  return window ? weigh(*window) : Finding::nothing;
}

[[gnu::noinline]] Finding StandardRecogniser::weigh(Window& window) {
  window.conductance = conductance_;
  // After a break in the pulse, the next window must show life of its own.
  if (lacks_pulse_) liveness_ = std::min(liveness_, signal::Liveness::kAlive);
  lacks_pulse_ = !gate_.passes(encoder_.summary(), window.quality);
  if (!lacks_pulse_) {
    // Each of the two learns from every pulse, whatever the other says.
    const bool is_machine = !is_heart(window.quality);
    lacks_pulse_ = !is_alive(window.quality) || is_machine;
  }
  if (lacks_pulse_) window.quality = 0;
  const Finding finding = enrolled_ ? detector_->verify(window) : enrol(window);
  sizes_.push(window.quality >= kGoodQuality ? window.size : 0);
  const float size = sizes_[sizes_.count() - 1 - kSizeDelay];
  if (finding == Finding::wearer && size > 0) follow_size(size);
  if (finding == Finding::wearer || finding == Finding::enrolled) pulse_size_ = std::exp(log_size_);
  reading_ = {window.quality, detector_->score()};
  ++windows_;
  return finding;
}

bool StandardRecogniser::looks_like_pulse() {
  return check_.judge(recent_.at_most(kCheckedSamples)).plausible();
}

/// The mean rides out the odd window in which noise hides a heart, or passes for one.
bool StandardRecogniser::is_alive(float quality) {
  // Neighbours share three quarters of their signal, so a lively pulse is asked every other time.
  if (liveness_ > kLively && windows_ % 2 == 0) return true;
  const double score = check_.liveness(recent_.at_most(kRecentSamples));
  liveness_ = std::lerp(score, liveness_, kLivenessMemory);
  // A clean window has no noise to hide a heart.
  if (quality > kCleanQuality && score < kLifeless) liveness_ = score;
  if (liveness_ >= signal::Liveness::kAlive) return true;
  detector_->distrust_latest();
  return false;
}

/// A racing heart can look like a machine, so once there is a template, that takes this test's
/// place.
bool StandardRecogniser::is_heart(float quality) {
  if (!heart_gate_ || enrolled_) return true;
  const auto signs = check_.life_signs(recent_.at_most(kRecentSamples));
  if (signs && heart_gate_->passes(*signs, quality)) return true;
  detector_->distrust_latest();
  return false;
}

Finding StandardRecogniser::enrol(Window window) {
  if (is_too_poor_to_enrol(window, windows_)) window.quality = 0;
  if (window.quality > 0) {
    follow_size(window.size * (window.quality < kGoodQuality ? kPulseShareOfPoor : 1));
    if (looks_like_pulse()) ++checked_;
  }
  const Finding finding = detector_->enrol(window);
  if (finding == Finding::stranger || finding == Finding::suspect) return finding;
  enrolled_ =
      finding == Finding::wearer && learned_ >= kEnrolledWindows && checked_ >= kCheckedWindows;
  return enrolled_ ? Finding::enrolled : Finding::nothing;
}

void StandardRecogniser::follow_size(float size) {
  const float growth = std::log(size) - log_size_;
  const float step = growth < 0 ? kShrinkStep : kGrowthStep;
  log_size_ += std::max(step, 1 / static_cast<float>(++learned_)) * growth;
}

void StandardRecogniser::interrupt(Break cause) {
  drop_signal();
  // A faint pulse takes longer to pass the gate than a burst lasts.
  if (cause == Break::take_off) gate_.reset();
  if (heart_gate_) heart_gate_->interrupt();
  detector_->interrupt(cause);
}

void StandardRecogniser::drop_signal() {
  reading_ = {};
  encoder_.reset();
  recent_.clear();
  lacks_pulse_ = true;
}

void StandardRecogniser::confirm(double most_suspicion) {
  if (enrolled_) detector_->confirm(most_suspicion);
}

void StandardRecogniser::forget() {
  // No break for the detector, which would close its block on the stack that has just been wiped.
  drop_signal();
  gate_.reset();
  detector_->forget();
  if (heart_gate_) heart_gate_->reset();
  check_.wipe();
  windows_ = learned_ = checked_ = 0;
  enrolled_ = false;
  sizes_.clear();
  conductance_ = {};
  liveness_ = signal::Liveness::kAlive;
  log_size_ = pulse_size_ = 0;
}

}  // namespace samepulse::guard

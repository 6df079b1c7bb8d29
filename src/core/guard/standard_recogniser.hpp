#pragma once

#include <memory>
#include <optional>

#include "core/guard/detector.hpp"
#include "core/guard/encoder.hpp"
#include "core/guard/heart_gate.hpp"
#include "core/guard/pulse_gate.hpp"
#include "core/guard/thresholds.hpp"
#include "core/signal/history.hpp"
#include "core/signal/pulse_check.hpp"
#include "core/signal/recent_wave.hpp"

namespace samepulse::guard {

inline constexpr std::string_view kStandardKind = "guard-default";

/// The default method. It turns the pulse into windows, and gives those that hold a living pulse to
/// the detector that the model was made for. The model must outlive it.
class StandardRecogniser final : public Recogniser {
 public:
  StandardRecogniser(const nn::Model& model, Thresholds thresholds);

  signal::PulseCheck& check() override { return check_; }
  [[nodiscard]] float pulse_size() const override { return pulse_size_; }
  [[nodiscard]] double finding_age_s() const override { return encoder_.window_age_s(); }
  [[nodiscard]] bool refuses_noise() const override { return true; }
  [[nodiscard]] bool lacks_pulse() const override { return lacks_pulse_; }
  [[nodiscard]] bool sees_machine() const override {
    return heart_gate_ && heart_gate_->sees_machine();
  }
  [[nodiscard]] double suspicion() const override { return detector_->suspicion(); }
  [[nodiscard]] bool checks_its_enrolment() const override {
    return detector_->checks_its_enrolment();
  }
  [[nodiscard]] Reading reading() const override { return reading_; }
  Finding push(double value) override;
  void feel_skin(Conductance conductance) override { conductance_ = conductance; }
  void interrupt(Break cause) override;
  void confirm(double most_suspicion) override;
  void forget() override;

 private:
  Finding weigh(Window& window);
  bool looks_like_pulse();
  bool is_alive(float quality);
  bool is_heart(float quality);
  Finding enrol(Window window);
  void follow_size(float size);
  void drop_signal();

  Encoder encoder_;
  PulseGate gate_;
  std::optional<HeartGate> heart_gate_;
  std::unique_ptr<Detector> detector_;
  /// The last few seconds, for checks that owe nothing to training.
  signal::PulseCheck check_;
  signal::RecentWave recent_;
  /// Counts of the session's windows: all, the wearer's good ones, and those that passed the check.
  std::size_t windows_ = 0;
  std::size_t learned_ = 0;
  std::size_t checked_ = 0;
  bool enrolled_ = false;
  /// The running mean of the liveness score.
  double liveness_ = signal::Liveness::kAlive;
  Reading reading_;
  Conductance conductance_;
  /// The latest windows' sizes, or 0 for poor ones.
  signal::History<float> sizes_;
  /// The logarithm of the low end of the pulse's RMS.
  float log_size_ = 0;
  float pulse_size_ = 0;
  bool lacks_pulse_ = true;
};

}  // namespace samepulse::guard

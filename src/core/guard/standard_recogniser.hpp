#pragma once

#include "core/guard/encoder.hpp"
#include "core/guard/evidence.hpp"
#include "core/guard/pulse_gate.hpp"
#include "core/guard/template.hpp"
#include "core/signal/history.hpp"
#include "core/signal/pulse_check.hpp"

namespace samepulse::guard {

inline constexpr std::string_view kStandardKind = "guard-default";

/// The least quality of a window that the template learns.
inline constexpr float kLearnedQuality = 0.22F;

inline constexpr std::size_t kEnrolledWindows = 10;
/// The template learns a window only if the wearer is surely still there this many windows later.
inline constexpr std::int64_t kQuarantineWindows = 3;

/// The default method. It compares each window with a template of the wearer's own, and sums the
/// evidence. The model must outlive it.
class StandardRecogniser final : public Recogniser {
 public:
  StandardRecogniser(const nn::Model& model, Thresholds thresholds);

  signal::PulseCheck& check() override { return check_; }
  [[nodiscard]] double pulse_size() const override { return pulse_size_; }
  [[nodiscard]] double finding_age_s() const override { return encoder_.window_age_s(); }
  [[nodiscard]] bool refuses_noise() const override { return true; }
  [[nodiscard]] bool lacks_pulse() const override { return lacks_pulse_; }
  [[nodiscard]] double suspicion() const override { return evidence_.share_of_lock(); }
  [[nodiscard]] Reading reading() const override { return reading_; }
  Finding push(double value) override;
  void interrupt(Break cause) override;
  void confirm(double most_suspicion) override;
  void forget() override;

 private:
  struct Seen {
    Window window;
    float closeness = 0;
    bool worth_learning = false;
  };

  [[nodiscard]] bool is_enrolled() const;
  bool looks_like_pulse();
  bool is_alive();
  signal::Values latest(std::size_t count);
  Finding enrol(const Window& window);
  Finding verify(const Window& window);
  void learn_cleared();

  Encoder encoder_;
  PulseGate gate_;
  Scorer wearer_scorer_;
  Template template_;
  Evidence evidence_;
  signal::History<Seen> seen_;
  /// The last few seconds, for checks that owe nothing to training.
  signal::PulseCheck check_;
  signal::History<double> recent_;
  std::vector<double> checked_samples_;
  std::size_t checked_ = 0;
  /// The running mean of the liveness score.
  double liveness_ = signal::Liveness::kAlive;
  /// Positions in `seen_`: the first of this stretch, and the first that may still be learned.
  std::int64_t stretch_start_ = 0;
  std::int64_t unlearned_ = 0;
  Reading reading_;
  double pulse_size_ = 0;
  bool lacks_pulse_ = true;
};

}  // namespace samepulse::guard

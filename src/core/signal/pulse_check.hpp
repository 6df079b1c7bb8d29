#pragma once

#include <vector>

#include "core/signal/butterworth.hpp"
#include "core/signal/elgendi.hpp"
#include "core/signal/frame.hpp"
#include "core/signal/liveness.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// How much a stretch of signal looks like a pulse, whichever way up it is.
struct PulseEvidence {
  /// Mean correlation between the slopes of its beats. It holds for an irregular heartbeat too.
  double shape_agreement = 0;
  /// Autocorrelation of the slope at the best beat interval and its multiples.
  double periodicity = 0;
  /// The better of the two, on a scale on which noise scores alike at any length.
  double strength = 0;
  /// Positive when the peaks point up, negative when down. It means something on a pulse only.
  double uprightness = 0;
  /// How skewed the wave and its slope are. Filtered noise is symmetric.
  double asymmetry = 0;
  /// Whether its beats keep a rhythm that a heart could, an irregular one included.
  bool rhythmic = false;
  /// The RMS of the band-passed wave, in the sensor's units.
  double size = 0;

  /// White, pink and brown noise get this far about one time in a hundred.
  [[nodiscard]] bool plausible() const { return strength >= 1.1; }
  /// Noise that spans the band of heart rates falls short of this.
  [[nodiscard]] bool unmistakable() const { return strength >= 2.4; }
  /// Noise in a narrow band, and random clicks or steps, can be unmistakable. They aren't this.
  [[nodiscard]] bool heartlike() const { return unmistakable() && rhythmic && asymmetry >= 0.3; }
  /// A sensor's known polarity overrules the wave.
  [[nodiscard]] bool is_inverted(Polarity known) const {
    return known == Polarity::automatic ? uprightness < 0 : known == Polarity::down;
  }
};

/// Tells a pulse from noise and from machines. The papers' own quality rules can't: they work on a
/// band so narrow that noise looks like a pulse in it.
class PulseCheck {
 public:
  /// `rate_hz` is at least 30.
  PulseCheck(double rate_hz, double longest_s);

  /// `raw` has no holes. Under 4 s of it gives no evidence, and nor does a machine's signal. Ask
  /// for less liveness only of a pulse that must also keep time with a living one.
  PulseEvidence judge(Values raw, double least_liveness = Liveness::kAlive);
  PulseEvidence judge(Samples raw, double least_liveness = Liveness::kAlive);
  /// The `Liveness` score alone, which takes less time.
  double liveness(Values raw);
  double liveness(Samples raw);
  std::optional<LifeSigns> life_signs(Samples raw);

  [[nodiscard]] double input_rate_hz() const { return input_rate_hz_; }

  /// Of the last stretch that it judged.
  void wipe();

 private:
  template <typename Real>
  float decimate(std::span<const Real> raw);
  template <typename Real>
  PulseEvidence judge_if_alive(std::span<const Real> raw, double least_liveness);
  PulseEvidence judge_wave(float unit);
  void find_beats();
  float shape_agreement();
  bool keeps_rhythm();
  float periodicity();
  /// All of `work_`, or its two parts.
  Liveness::Scratch work() { return std::span(work_).first<Liveness::Scratch::extent>(); }
  std::span<float> slope() { return std::span(work_).first(wave_.size()); }
  std::span<float> scratch() { return std::span(work_).subspan(wave_.capacity()); }

  double input_rate_hz_;
  std::size_t decimation_;
  double rate_hz_;
  BandPassOf<float> filter_;
  ElgendiDetector<float> detector_;
  Liveness liveness_;
  std::vector<float> wave_;
  std::vector<float> peaks_;
  std::vector<float> work_;
};

}  // namespace samepulse::signal

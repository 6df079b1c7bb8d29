#pragma once

#include <array>
#include <optional>

#include "core/session/witnesses.hpp"
#include "core/signal/frame.hpp"

namespace samepulse::session {

/// What a sensor's skin conductance and temperature say of its place. A channel shows wear only
/// while it is plausible and keeps changing, so one that stops or sticks is absent. A device's own
/// flag looks the same stuck as working, and so never shows wear.
class ContactWatch {
 public:
  /// Times must rise.
  void push(double time_s, const Contact& contact);

  /// The last time at which it showed skin, unless it has left the skin or stopped since.
  [[nodiscard]] double on_skin_s() const {
    return is_off() || std::isnan(last_conductance_) ? -HUGE_VAL : on_skin_s_;
  }
  /// The time of the last plausible conductance.
  [[nodiscard]] double sampled_s() const { return conductance_.time_s; }
  /// Whether it has shown skin since then, with no gap.
  [[nodiscard]] bool has_held_since(double time_s) const {
    return gap_s_ < time_s && on_skin_s() > time_s;
  }
  /// The last time at which the temperature was that of skin, and changed, unless it has stopped. A
  /// sensor stays warm for minutes off the skin, so this shows only that the channel works.
  [[nodiscard]] double warm_s() const {
    return std::isnan(temperature_.at(now_s_)) ? -HUGE_VAL : warm_s_;
  }
  /// Whether it has left the skin, and not come back.
  [[nodiscard]] bool is_off() const { return is_dry_ || chilled_from_c_.has_value(); }
  /// When it last gave a new sign of leaving the skin.
  [[nodiscard]] double left_s() const { return left_s_; }
  [[nodiscard]] Wear says() const;
  [[nodiscard]] guard::Conductance conductance() const { return swing_; }

 private:
  void weigh_conductance(double step_s);
  void measure_swing();
  void weigh_temperature();

  /// A channel's latest plausible sample.
  struct Latest {
    float value = NAN;
    double time_s = -HUGE_VAL;

    [[nodiscard]] float at(double now_s) const;
  };

  double now_s_ = -HUGE_VAL;
  double weighed_s_ = -HUGE_VAL;
  double on_skin_s_ = -HUGE_VAL;
  double warm_s_ = -HUGE_VAL;
  double left_s_ = -HUGE_VAL;

  Latest conductance_;
  float last_conductance_ = NAN;
  /// As of `on_skin_s_`, or of when it began.
  float shown_conductance_ = 0;
  /// When there last was none.
  double gap_s_ = -HUGE_VAL;
  /// Running means on the skin: the level, and the share of it by which each step moves it.
  float usual_conductance_ = 0;
  float unrest_ = 0;
  /// Grows without conductance, and shrinks with it.
  double dry_s_ = 0;
  /// In all.
  double wet_s_ = 0;
  bool is_dry_ = false;
  /// Of the last steps, the latest last.
  std::array<float, 9> conductances_{};
  guard::Conductance swing_;

  Latest temperature_;
  /// Of the last steps, the latest last.
  std::array<float, 16> temperatures_c_{};
  std::optional<float> chilled_from_c_;
};

}  // namespace samepulse::session

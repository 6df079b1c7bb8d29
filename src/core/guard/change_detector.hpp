#pragma once

#include <optional>

#include "core/guard/detector.hpp"
#include "core/guard/scorer.hpp"
#include "core/guard/skin_record.hpp"
#include "core/guard/thresholds.hpp"
#include "core/guard/timeline.hpp"

namespace samepulse::guard {

/// Asks of several moments of the session: is all since then unlike all before? Each answer is a
/// log-likelihood ratio of a stranger to the wearer. The rules:
///  - Two sums lock together. One is a CUSUM (Page, 1954) of the latest signal against the
///    template, where a small change that lasts shows. The other follows the likeliest change
///    point, and catches a plain stranger soon.
///  - Where there is a skin conductance on both sides of a point, a change in its activity adds to
///    the evidence.
///  - An enrolment is too short to be checked by itself. So for a while it is compared, part by
///    part, with all that has followed it.
///  - A stranger who is faded in leaves no change point, but blends with the wearer for a while. So
///    what follows such a stretch is compared with what came before it.
///  - The template is the timeline up to the last recognition with next to nothing in the CUSUM.
///  - Recognition takes a score that is good enough for the window's quality, and little suspicion.
///  - After a dropout or a take-off it takes odds for the wearer from all the signal since, which
///    is `Thresholds::regain` after a take-off.
/// The model must outlive it.
class ChangeDetector final : public Detector {
 public:
  ChangeDetector(const nn::Model& model, Thresholds thresholds);

  [[nodiscard]] double suspicion() const override;
  [[nodiscard]] double score() const override { return score_; }
  [[nodiscard]] bool checks_its_enrolment() const override { return true; }
  Finding enrol(const Window& window) override;
  Finding verify(const Window& window) override;
  void interrupt(Break cause) override;
  void confirm(double most_suspicion) override;
  void forget() override;

 private:
  /// `windows` is 0 if there was nothing to compare.
  struct Tested {
    ChangePoint point;
    double log_ratio = NAN;
    /// The log ratio, with what is known beside the pulse's shape.
    double against = -HUGE_VAL;
    double reference_quality = 0;
    double probe_quality = 0;
    double windows = 0;

    /// Log odds for the wearer, less a penalty for poor signal.
    [[nodiscard]] double support(const Window& window) const;
  };
  /// A dropout or take-off since which nobody has been recognised.
  struct Open {
    Break cause;
    ChangePoint point;
  };

  Tested test(ChangePoint point);
  double with_skin(ChangePoint point, float shape_ratio);
  ChangePoint next_in_turn();
  void find_likeliest(const Tested& known);
  void gather(const Tested& latest, const Window& window);
  void close_break();
  void review();
  void hold_up(double against);
  [[nodiscard]] double allowance(double quality, double steady_quality) const;
  [[nodiscard]] double pace() const;
  [[nodiscard]] bool is_alike(const Tested& tested, const Window& window) const;
  /// Whether the signal since the open break has the odds that end it.
  [[nodiscard]] bool regains(const Tested& tested, const Window& window) const;

  Scorer scorer_;
  std::optional<Scorer> skin_scorer_;
  std::optional<Scorer> enrolment_scorer_;
  std::optional<Scorer> fade_scorer_;
  Thresholds thresholds_;
  Timeline timeline_;
  SkinRecord skin_;
  /// Counts windows, and those that a break stands for.
  std::int64_t now_ = 0;
  std::int64_t template_end_ = 0;
  /// Whether the last window that could be tested was recognised, with next to nothing in the
  /// CUSUM.
  bool is_sure_ = true;
  /// The last window with a pulse, and the first since the pulse was last away for long.
  std::int64_t last_pulse_ = 0;
  std::int64_t stretch_start_ = 0;
  std::size_t turn_ = 0;
  Tested likeliest_;
  double cusum_ = 0;
  double lasting_ = 0;
  std::optional<Open> open_;
  /// The gravest break since the last window.
  std::optional<Break> told_;
  /// Windows since the last pause, and between the two before it.
  double burst_ = 0;
  double last_burst_ = HUGE_VAL;
  /// Another witness has shown that the wearer was still there at this window.
  std::int64_t confirmed_ = 0;
  double score_ = NAN;
};

}  // namespace samepulse::guard

#pragma once

#include <array>

#include "core/match/matcher.hpp"
#include "core/session/authenticator.hpp"

namespace samepulse::session {

/// The witness that asks whether two devices of one wearer still feel one pulse. It runs the match
/// on one round of their signal after another, and tells both sessions what it finds. These matches
/// count against no limit on tries. Only the constructor allocates.
class SecondPulse final : public Companion {
 public:
  /// The most by which either side's times may be off. With more, one pulse may differ from itself.
  static constexpr double kMostUncertaintyS = 0.1;

  /// Both must be connected, and their frames must share a clock. The matcher must outlive it, and
  /// either authenticator may go first. Don't make or destroy one from within their listeners.
  SecondPulse(match::Matcher& matcher, Authenticator& first, Authenticator& second);
  SecondPulse(const SecondPulse&) = delete;
  SecondPulse& operator=(const SecondPulse&) = delete;
  /// A dispute outlasts it, and ends in locks.
  ~SecondPulse() override;

  /// False for good, once either has disconnected.
  [[nodiscard]] bool is_linked() const { return sides_[0].device != nullptr; }

 private:
  struct Mean {
    double sum = 0;
    double count = 0;

    /// NaN is passed over.
    void add(double value);
    [[nodiscard]] double value() const { return count > 0 ? sum / count : 0; }
  };

  struct Side {
    Side(Authenticator& authenticator, double rate_hz);
    [[nodiscard]] Session& session() const { return device->current().session; }
    [[nodiscard]] Guard& guard() const { return *device->current().guard; }
    [[nodiscard]] bool takes_part() const;
    [[nodiscard]] bool broke_meanwhile() const;
    [[nodiscard]] bool speaks_for(const Side& side) const;

    Authenticator* device;
    /// This round's, and the next one's, since one side may run a batch ahead of the other.
    std::array<signal::Trace, 2> traces;
    double heard_s = -HUGE_VAL;
    double unbroken_since_s = -HUGE_VAL;
    /// The same, as it was when the pulses began to differ.
    double last_break_before_s = -HUGE_VAL;
    /// At the last frame of this round.
    double suspicion = 0;
    /// What agreement has taken from it lately.
    double cleared = 0;
    /// What its shape witness has read: of the quality in this round, and of the score since the
    /// two were last together.
    Mean quality;
    Mean score;
    /// Whether this link has raised a dispute in its session.
    bool disputed = false;
  };

  void hear(Authenticator& from, const Frame& frame) override;
  void hear_lock(Authenticator& from) override;
  void part(Authenticator& from) override;

  Side& side_of(const Authenticator& device) { return sides_[&device == sides_[0].device ? 0 : 1]; }
  Side& other(const Side& side) { return sides_[&side == sides_.data() ? 1 : 0]; }
  [[nodiscard]] bool is_disputed() const { return sides_[0].disputed || sides_[1].disputed; }
  void forget();
  void empty(Side& side) const;
  void begin_round(double start_s);
  void next_round();
  match::Checkpoint test();
  void compare();
  [[nodiscard]] double evidence_against(const match::Checkpoint& checkpoint) const;
  [[nodiscard]] bool knows_wearer(const Side& side, double within_s) const;
  void note_together(double time_s);
  [[nodiscard]] bool broke_apart(const Side& side) const;
  void agree();
  void lend_recognition();
  [[nodiscard]] bool may_lend(const Side& lender, const Side& borrower, double within_s) const;
  void share_suspicion(bool in_full_agreement);
  void differ();
  [[nodiscard]] double blame(const Side& side) const;
  static void settle(Side& side);

  match::Matcher& matcher_;
  std::array<Side, 2> sides_;
  double round_s_ = -HUGE_VAL;
  /// The evidence of two wearers, in summed log odds.
  double against_ = 0;
  /// When the pulses last agreed, or else when both began to take part.
  std::optional<double> together_s_;
};

}  // namespace samepulse::session

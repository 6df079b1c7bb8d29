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
  struct Side {
    Side(Authenticator& authenticator, double rate_hz);
    [[nodiscard]] Session& session() const { return device->current().session; }
    [[nodiscard]] Guard& guard() const { return *device->current().guard; }
    [[nodiscard]] bool takes_part() const;

    Authenticator* device;
    /// This round's, and the next one's, since one side may run a batch ahead of the other.
    std::array<signal::Trace, 2> traces;
    double heard_s = -HUGE_VAL;
    double unbroken_since_s = -HUGE_VAL;
    /// At the last frame of this round.
    double suspicion = 0;
    /// Whether this link has raised a dispute in its session.
    bool disputed = false;
  };

  void hear(Authenticator& from, const Frame& frame) override;
  void hear_lock(Authenticator& from) override;
  void part(Authenticator& from) override;

  Side& side_of(const Authenticator& device) { return sides_[&device == sides_[0].device ? 0 : 1]; }
  Side& other(const Side& side) { return sides_[&side == sides_.data() ? 1 : 0]; }
  void empty(Side& side) const;
  void begin_round(double start_s);
  void next_round();
  void compare();
  void agree(double as_of_s);
  [[nodiscard]] bool may_lend(const Side& lender, const Side& borrower) const;
  void differ();
  [[nodiscard]] bool is_to_blame(const Side& side, const Side& rival) const;
  static void settle(Side& side);

  match::Matcher& matcher_;
  std::array<Side, 2> sides_;
  double round_s_ = -HUGE_VAL;
  /// The evidence of two wearers, in summed log odds.
  double against_ = 0;
  /// When the pulses last agreed.
  double agreed_s_ = -HUGE_VAL;
};

}  // namespace samepulse::session

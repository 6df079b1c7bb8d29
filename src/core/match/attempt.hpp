#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/match/matcher.hpp"

namespace samepulse::match {

enum class Side { token, wearable };

/// One try at matching a wearable to a token, whose frames share a clock. It ends within
/// `kAttemptS`, look-ahead included, and the order in which the two sides arrive changes nothing.
class Attempt {
 public:
  /// The matcher must outlive it. The wearable's frames that are more than `most_delay_s` behind
  /// the time last told are left out, since they would give a relay time.
  Attempt(Matcher& matcher, Sensor token, Sensor wearable, double most_delay_s = HUGE_VAL);
  Attempt(Attempt&&) = default;
  ~Attempt();

  /// Starts afresh. Frames from just before `start_s` help to fill its first moment.
  void begin(double start_s);
  void push(Side side, const Frame& frame);
  /// No more frames will come from this side.
  void end(Side side);
  /// What the wearable has sent so far may be another wearer's, and is left out.
  void forget_wearable() { inputs_[1].trace.begin(start_s_); }
  /// Tells the time, so that the attempt ends when frames stop coming.
  void advance(double now_s);

  /// Whether it would leave this frame of the wearable out.
  [[nodiscard]] bool is_late(const Frame& frame) const {
    return told_s_ - frame.time_s > most_delay_s_;
  }
  /// Whether the next checkpoint waits for more of this side.
  [[nodiscard]] bool waits_for(Side side) const;
  [[nodiscard]] double first_checkpoint_s() const { return matcher_.checkpoints_s().front(); }
  [[nodiscard]] const std::optional<Result>& result() const { return result_; }
  /// The end of the signal that was last tested. The result may be known much later.
  [[nodiscard]] double tested_until_s() const { return start_s_ + tested_s_; }

 private:
  /// Times count from the attempt's start.
  struct Input {
    signal::Trace trace;
    /// For each checkpoint that this side has reached, when that was known.
    std::vector<double> reached_s;
    double signal_s = 0;
    double known_s = 0;
    bool ended = false;
  };

  void test_while_possible();
  void test(double until_s, double known_s);
  void conclude(double known_s);

  Matcher& matcher_;
  std::array<Input, 2> inputs_;
  double most_delay_s_;
  double start_s_ = 0;
  double tested_s_ = 0;
  double told_s_ = -HUGE_VAL;
  std::size_t passed_ = 0;
  Checkpoint latest_;
  std::optional<Result> result_;
};

}  // namespace samepulse::match

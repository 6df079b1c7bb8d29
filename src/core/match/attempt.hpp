#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/match/matcher.hpp"

namespace samepulse::match {

/// One try at matching a wearable to a token, whose frames share a clock. It ends within
/// `kAttemptS`, look-ahead included, and the order in which the two sides arrive changes nothing.
class Attempt final : public ResultSource {
 public:
  /// The matcher must outlive it. The wearable's frames that are more than `most_delay_s` behind
  /// the time last told are left out, since they would give a relay time.
  Attempt(Matcher& matcher, Sensor token, Sensor wearable, double most_delay_s = HUGE_VAL);
  Attempt(Attempt&&) = default;
  ~Attempt() override;

  /// Frames from just before `start_s` help to fill its first moment.
  void begin(double start_s) override;
  void push(Side side, const Frame& frame) override;
  void end(Side side) override;
  void forget_wearable() override { inputs_[1].trace.begin(start_s_); }
  void advance(double now_s) override;

  [[nodiscard]] bool is_late(const Frame& frame) const override {
    return told_s_ - frame.time_s > most_delay_s_;
  }
  [[nodiscard]] bool waits_for(Side side) const override;
  [[nodiscard]] double first_checkpoint_s() const override {
    return matcher_.checkpoints_s().front();
  }
  [[nodiscard]] const std::optional<Result>& result() const override { return result_; }
  [[nodiscard]] bool is_remote() const override { return false; }
  [[nodiscard]] Interval matched() const override;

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
  double told_s_ = -HUGE_VAL;
  std::size_t passed_ = 0;
  Checkpoint latest_;
  std::optional<Result> result_;
};

}  // namespace samepulse::match

#pragma once

#include "core/match/result_source.hpp"
#include "core/match/verdict.hpp"

namespace samepulse::match {

/// An attempt that a phone runs on this wearable's samples. It holds no signal, and waits for the
/// phone's verdict.
class RemoteAttempt final : public ResultSource {
 public:
  /// The longest attempt, its last batch, and the radio's time. A late reject must still lock.
  static constexpr double kVerdictWithinS = kAttemptS + kLongestBatchS + 5;

  /// False, with nothing changed, unless it is the first verdict on this attempt.
  bool take(const Verdict& verdict) {
    if (result_ || verdict.start_s != verdict_.start_s) return false;
    verdict_ = verdict;
    result_ = verdict.result;
    return true;
  }

  void begin(double start_s) override {
    verdict_ = {.start_s = start_s, .matched = {start_s, start_s}};
    result_.reset();
  }
  void push(Side side, const Frame& frame) override {
    if (side == Side::wearable) advance(frame.time_s);
  }
  void end(Side /*side*/) override {}
  void forget_wearable() override {}
  void advance(double now_s) override {
    if (!result_ && now_s - verdict_.start_s >= kVerdictWithinS)
      result_ = {Reason::no_verdict, 0, kAttemptS};
  }

  [[nodiscard]] bool is_late(const Frame& /*frame*/) const override { return false; }
  [[nodiscard]] bool waits_for(Side /*side*/) const override { return false; }
  [[nodiscard]] double first_checkpoint_s() const override { return 0; }
  [[nodiscard]] const std::optional<Result>& result() const override { return result_; }
  [[nodiscard]] bool is_remote() const override { return true; }
  [[nodiscard]] Interval matched() const override { return verdict_.matched; }

 private:
  Verdict verdict_;
  std::optional<Result> result_;
};

}  // namespace samepulse::match

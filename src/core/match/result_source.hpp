#pragma once

#include <optional>

#include "core/match/result.hpp"
#include "core/signal/frame.hpp"

namespace samepulse::match {

/// The longest that an attempt lasts, look-ahead included.
inline constexpr double kAttemptS = 30;

enum class Side { token, wearable };

/// Where an authenticator gets a match's result from: an attempt here, or on another device.
class ResultSource {
 public:
  virtual ~ResultSource() = default;

  /// Starts afresh.
  virtual void begin(double start_s) = 0;
  virtual void push(Side side, const Frame& frame) = 0;
  /// No more frames will come from this side.
  virtual void end(Side side) = 0;
  /// What the wearable has sent so far may be another wearer's, and is left out.
  virtual void forget_wearable() = 0;
  /// Tells the time, so that it ends when frames stop coming.
  virtual void advance(double now_s) = 0;

  /// Whether it would leave this frame of the wearable out.
  [[nodiscard]] virtual bool is_late(const Frame& frame) const = 0;
  /// Whether the next checkpoint waits for more of this side.
  [[nodiscard]] virtual bool waits_for(Side side) const = 0;
  [[nodiscard]] virtual double first_checkpoint_s() const = 0;
  [[nodiscard]] virtual const std::optional<Result>& result() const = 0;
  [[nodiscard]] virtual bool is_remote() const = 0;
  /// The beats that an accept rests on. The result may be known much later.
  [[nodiscard]] virtual Interval matched() const = 0;
};

}  // namespace samepulse::match

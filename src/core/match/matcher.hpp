#pragma once

#include <optional>
#include <span>

#include "core/match/result_source.hpp"
#include "core/signal/trace.hpp"

namespace samepulse::match {

/// A run of cells.
struct Stretch {
  std::size_t first = 0;
  std::size_t count = 0;

  /// Of one channel, or nothing if that has a hole here.
  [[nodiscard]] signal::Samples of(signal::Samples cells) const {
    const auto part = cells.subspan(first, count);
    return std::isnan(signal::mean(part)) ? signal::Samples{} : part;
  }
};

struct Checkpoint {
  Reason reason = Reason::too_short;
  std::optional<double> score{};
  /// More signal wouldn't change it. An accept is always final.
  bool final = false;
  /// The log odds of one pulse, without the costs that keep an accept safe, by which a steady heart
  /// would differ from itself. At most 0 for pulses that may be out of step or a machine's, and
  /// nothing for those that are out of step.
  std::optional<double> log_odds{};
  /// Whether both signals pass for a pulse. Noise, too, is unlike a pulse.
  bool two_pulses = false;
  /// The cells that an accept rests on.
  Stretch matched{};
};

/// A method of telling whether two simultaneous signals are one pulse. It keeps nothing between
/// checkpoints, so attempts on one thread may share it.
class Matcher {
 public:
  virtual ~Matcher() = default;

  [[nodiscard]] virtual double rate_hz() const = 0;
  /// When to test, in rising seconds from the attempt's start, up to `kAttemptS`.
  [[nodiscard]] virtual std::span<const double> checkpoints_s() const = 0;
  /// Judges the first `cells` of both traces.
  virtual Checkpoint test(const signal::Trace& token, const signal::Trace& wearable,
                          std::size_t cells) = 0;
  /// Zeroes the working buffers of the last checkpoint.
  virtual void wipe() {}
};

/// The longest run within `range` in which neither trace has a hole.
inline Stretch longest_overlap(const signal::Trace& token, const signal::Trace& wearable,
                               Stretch range) {
  Stretch best;
  Stretch run{range.first, 0};
  for (std::size_t cell = range.first; cell < range.first + range.count; ++cell) {
    if (!token.covers(cell) || !wearable.covers(cell)) {
      run = {cell + 1, 0};
    } else if (++run.count >= best.count) {
      best = run;
    }
  }
  return best;
}

}  // namespace samepulse::match

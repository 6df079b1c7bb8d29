#pragma once

#include <cstdint>
#include <vector>

#include "core/guard/window.hpp"

namespace samepulse::guard {

/// What the judge is told of a glimpse. A closeness is −log of the distance between two codes.
enum Clue : std::uint8_t {
  kQuality,
  /// The glimpse's closeness to the nearest code of the bank, to the nearest few, and to the mean
  /// of the latest.
  kNearest,
  kNearFew,
  kNearLatest,
  /// The last two again for the mean of the last 12 s, which is less noisy, and that mean's length.
  kSmoothNearFew,
  kSmoothNearLatest,
  kSmoothLength,
  /// The wearer's own mean and deviation of `kNearFew`, and their mean quality.
  kUsualCloseness,
  kUsualSpread,
  kUsualQuality,
  /// Logarithms of the glimpses since the bank last learned, and of the codes in it.
  kAge,
  kKnown,
  kClueCount,
};
using Clues = std::array<float, kClueCount>;

/// Glimpses whose mean is the smooth code.
inline constexpr std::size_t kSmoothGlimpses = 4;

/// A glimpse as the bank takes it.
struct Probe {
  Glimpse glimpse;
  /// The mean of its code and those just before, weighted by their squared quality.
  Code smooth{};
  /// Counts the session's glimpses.
  std::int64_t index = 0;
};

/// Adds a glimpse's part to a smooth code.
void blend(const Glimpse& glimpse, Code& smooth);

/// The wearer's template: a bounded set of their codes, and how closely they usually match it. The
/// first codes, from enrolment, are never replaced.
class Bank {
 public:
  static constexpr std::size_t kCapacity = 256;
  static constexpr std::size_t kAnchors = 12;

  Bank();

  [[nodiscard]] std::size_t size() const { return codes_.size(); }
  /// The low end of the pulse's RMS, in the sensor's units.
  [[nodiscard]] double pulse_size() const;

  /// The bank must not be empty.
  [[nodiscard]] Clues compare(const Probe& probe) const;
  void learn(const Glimpse& glimpse, std::int64_t index);
  /// Takes the `kNearFew` that a glimpse of the wearer had before the bank knew its neighbours.
  void note_closeness(float closeness);
  void wipe();

 private:
  /// Means that favour the recent past.
  struct Habits {
    Code latest{};
    float quality = 0;
    float log_size = 0;
    /// Sums, which start as three glimpses of a typical wearer.
    float closeness = 6;
    float closeness_squared = 12.6F;
    float closeness_weight = 3;
    std::int64_t learned_index = 0;
    std::size_t learned = 0;
  };

  std::vector<Code> codes_;
  Habits habits_;
};

}  // namespace samepulse::guard

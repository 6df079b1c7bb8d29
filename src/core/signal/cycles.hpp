#pragma once

#include <array>
#include <vector>

#include "core/signal/elgendi.hpp"

namespace samepulse::signal {

/// The foot-to-foot cycles of a finished, band-passed and upright stretch.
class Cycles {
 public:
  /// A cycle stretched to one length, so that shapes compare apart from timing.
  using Shape = std::array<double, 32>;

  Cycles(double rate_hz, double longest_s);

  void find(Values wave);

  /// Positions in samples. A peak with no trough before it in the stretch has no foot, so the two
  /// lists are aligned at their ends.
  [[nodiscard]] Values peaks() const { return peaks_; }
  [[nodiscard]] std::span<const std::size_t> feet() const { return feet_; }
  [[nodiscard]] std::size_t count() const { return feet_.empty() ? 0 : feet_.size() - 1; }
  [[nodiscard]] double peak_after_foot(std::size_t foot) const {
    return peaks_[peaks_.size() - feet_.size() + foot];
  }
  [[nodiscard]] std::size_t capacity() const { return peaks_.capacity(); }

  [[nodiscard]] Shape shape(Values wave, std::size_t cycle) const;

  void wipe();

 private:
  ElgendiDetector<double> detector_;
  std::vector<double> centred_;
  std::vector<double> peaks_;
  std::vector<std::size_t> feet_;
};

}  // namespace samepulse::signal

#pragma once

#include <array>
#include <cstddef>

namespace samepulse::guard {

/// Divides a band-passed wave, and its slope, by their RMS over the 2 s around each sample. That
/// takes out the sensor's gain, and keeps a burst of motion from drowning the beats beside it.
class GainControl {
 public:
  /// In samples, at 32 Hz.
  static constexpr std::size_t kLookAhead = 32;
  static constexpr std::size_t kSpan = 2 * kLookAhead;
  static constexpr std::size_t kChannels = 2;

  GainControl();

  /// The wave and the slope, `kLookAhead` samples ago. Before the start they are 0.
  std::array<float, kChannels> push(float value);
  /// What the last wave was divided by.
  [[nodiscard]] float size() const { return size_; }
  void reset();

 private:
  std::array<float, kSpan> hann_{};
  /// Rings that are written twice, so that the last `kSpan` values always lie in a row.
  std::array<float, 2 * kSpan> wave_{};
  std::array<float, 2 * kSpan> slope_{};
  std::size_t next_ = 0;
  float size_ = 0;
};

}  // namespace samepulse::guard

#pragma once

#include <vector>

#include "core/match/paper_segment.hpp"
#include "core/signal/welch.hpp"

namespace samepulse::ppgtransid {

/// Section 4.5's three channels: a window, its temporal difference and its Welch spectrum. We
/// stretch the spectrum from 0 to 4 Hz over the window's length, and standardise each channel.
class NetworkInput {
 public:
  static constexpr std::size_t kChannels = 3;

  /// With fewer than 360 `samples`, the same 6 s are taken at a lower rate.
  explicit NetworkInput(std::size_t samples);

  /// Appends the channels, one after the other.
  void append(const match::Window& window, std::vector<float>& values);

 private:
  std::size_t samples_;
  signal::Welch welch_;
  std::vector<double> spectrum_;
};

}  // namespace samepulse::ppgtransid

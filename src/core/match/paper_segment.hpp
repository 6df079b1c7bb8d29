#pragma once

#include <array>
#include <vector>

#include "core/match/matcher.hpp"
#include "core/signal/pulse_check.hpp"
#include "core/signal/segment_cleaner.hpp"

namespace samepulse::match {

inline constexpr std::size_t kWindowSamples = 360;
/// 6 s of cleaned, standardised pulse at 60 Hz.
using Window = std::array<double, kWindowSamples>;

/// One device's 12 s, ready for pairing.
struct PaperSegment {
  enum class Status { no_pulse, corrupted, usable };
  Status status = Status::no_pulse;
  signal::PulseEvidence evidence;
  std::array<Window, 2> windows{};
};

/// Takes a device's segment through PPGTransID's sections 4.2 and 4.3: of the channels that hold a
/// pulse, it keeps the one with the best quality score.
class PaperPreprocessor {
 public:
  PaperPreprocessor();

  PaperSegment prepare(const signal::Trace& trace, Stretch stretch);
  void wipe();

 private:
  signal::PulseCheck check_;
  signal::SegmentCleaner cleaner_;
  std::vector<double> raw_;
};

}  // namespace samepulse::match

#pragma once

#include "core/match/paper_segment.hpp"
#include "ppgtransid/study.hpp"

namespace samepulse::ppgtransid {

/// How old a replay is.
inline constexpr std::array kReplayOffsetsS{1.0, 2.0, 5.0, 10.0, 30.0, 60.0};

/// A token's 6 s and its own wearable's, from a segment that passed the paper's screening.
struct Moment {
  std::size_t recording = 0;
  std::size_t person = 0;
  /// How much older the wearable's window is.
  double offset_s = 0;
  match::Window token{};
  match::Window wearable{};
  /// The wearable's; 0 if it has too few beats.
  double rate_bpm = 0;
};

/// Which sides of a 12 s segment passed the screening.
struct Screening {
  std::size_t person = 0;
  bool token = false;
  bool wearable = false;
  bool pair = false;
};

/// Of one pairing. Only a main one has windows for training, and replays.
struct Windows {
  std::vector<Moment> training;
  std::vector<Moment> test;
  std::vector<Moment> replays;
  /// Of the test's segments.
  std::vector<Screening> screenings;
};

Windows cut_windows(const Pairing& pairing, std::uint64_t seed);

}  // namespace samepulse::ppgtransid

#pragma once

#include "train/degrade.hpp"

/// The pairs that the default match learns from.
namespace samepulse::lab {

/// `late` is the owner's own pulse, further out of step than the match allows.
enum class PairKind { owner, stranger, replay, late, steady, noise };

struct ClipPair {
  PairKind kind;
  Clip token;
  Clip wearable;
};

/// A pair from single recordings: an owner's is two differently sensed copies of one pulse.
ClipPair made_up_pair(const PulsePool& pool, sim::Draws& draws);

/// Two devices on one person, over the same span.
struct RealPair {
  PulseWave token;
  PulseWave wearable;
};

/// An owner's, stranger's or replayed pair as it was recorded, from random places. Both recordings
/// are at least an attempt long; for a replay, `kShortestReplayS` longer.
ClipPair real_pair(PairKind kind, const RealPair& owner, const RealPair& stranger,
                   sim::Draws& draws);

inline constexpr double kShortestReplayS = 10;

}  // namespace samepulse::lab

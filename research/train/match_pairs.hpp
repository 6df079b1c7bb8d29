#pragma once

#include "train/degrade.hpp"

/// The pairs that the default match learns from.
namespace samepulse::lab {

/// `late` is the owner's own pulse, further out of step than the match allows.
enum class PairKind { owner, stranger, replay, late, steady, noise, machine };

struct ClipPair {
  PairKind kind;
  Clip token;
  Clip wearable;
};

/// A pair from single recordings: an owner's is two differently sensed copies of one pulse.
ClipPair made_up_pair(PairKind kind, const PulsePool& pool, sim::Draws& draws);
/// Any kind but `machine`, in the shares that the score is learned from.
PairKind random_kind(sim::Draws& draws);

/// An owner's or, as `late`, a relay's of 0.5 to 2 s. A camera's rhythm is skewed, and its pictures
/// may be stamped late.
ClipPair owner_or_relay(const PulsePool& pool, sim::Draws& draws);

/// Two views of one lamp or hum. Or an owner's two views that are as alike, so that likeness alone
/// isn't learned as a machine's sign.
ClipPair machine_or_twins(const PulsePool& pool, sim::Draws& draws);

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

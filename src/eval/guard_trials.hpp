#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/guard/recogniser.hpp"
#include "core/session/event.hpp"
#include "eval/track.hpp"

/// Single runs of the authenticator on recordings, whole or spliced.
namespace samepulse::eval {

using MakeGuard = std::function<std::unique_ptr<guard::Recogniser>()>;

struct Followed {
  /// From the first frame to the last, less holes in which the guard was locked.
  double seconds = 0;
  /// From the first enrolment on.
  double enrolled_s = 0;
  double trusted_s = 0;
  std::size_t doubts = 0;
  std::vector<session::Reason> locks;
  /// From the start to the first enrolment.
  std::optional<double> enrolled_after_s;
};

/// Follows a recording from its start, and enrols again after each lock.
Followed follow(const Track& track, const MakeGuard& make);

/// Part of a track, which must outlive it.
struct Excerpt {
  const Track* track = nullptr;
  double from_s = 0;
  double length_s = 0;
};

/// A wearer, and then what takes their place, scaled to the wearer's mean and spread.
struct Splice {
  Excerpt lead;
  Excerpt tail;
  /// The lead's track plays on while the tail fades in.
  double fade_s = 0.5;
  /// No frames come for this long between the two. It takes the place of the fade.
  double hole_s = 0;
  /// Simulated motion on the tail, in spreads of the wearer's signal.
  double motion = 0;
  /// The tail is played this many times.
  std::size_t repeats = 1;
};

/// Times count from the end of the lead.
struct SpliceOutcome {
  /// False when the recordings are too short for it, or when a join that should have no hole brings
  /// one, as a gap or as a pulse that the scaling has made too small.
  bool is_built = true;
  /// False then too, and when the guard was locked, or not yet enrolled, at the end of the lead.
  bool counts = false;
  std::optional<session::Event> lock{};
  /// When it first came back to `trusted`.
  std::optional<double> regained_s{};
};

/// Both tracks have the same number of channels.
SpliceOutcome play(const Splice& splice, const MakeGuard& make);

}  // namespace samepulse::eval

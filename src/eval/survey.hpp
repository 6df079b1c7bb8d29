#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/signal/beat_stream.hpp"
#include "core/signal/channel_vote.hpp"
#include "eval/track.hpp"

namespace samepulse::eval {

struct TimeSpan {
  double from_s = 0;
  double to_s = 0;
};

struct TimedBeat {
  double time_s = 0;
  /// Beats with the same number have no hole between them.
  std::size_t stretch = 0;
  /// It lies within a usable span.
  bool usable = false;
  signal::Beat beat;
};

/// What the signal core makes of a whole recording. Times are the recording's own.
struct Survey {
  signal::ChannelChoice choice;
  /// Where the chosen channel holds an unmistakable pulse, and where it has no samples.
  std::vector<TimeSpan> usable;
  std::vector<TimeSpan> holes;
  /// Empty when nothing looks like a pulse.
  std::vector<TimedBeat> beats;

  [[nodiscard]] double usable_s() const;
  /// The median over the usable beats within a span.
  [[nodiscard]] std::optional<double> heart_rate_bpm(TimeSpan span) const;
};

Survey survey(const Track& track);

/// None is marked usable.
std::vector<TimedBeat> find_beats(const Track& track, signal::ChannelChoice choice);

/// An SVG of the whole recording, its heart rate, and a close-up of its beats. The close-up starts
/// `close_up_s` after the first sample, or else where the longest usable span does.
std::string plot_survey(const Track& track, const Survey& survey, const std::string& title,
                        std::optional<double> close_up_s);

}  // namespace samepulse::eval

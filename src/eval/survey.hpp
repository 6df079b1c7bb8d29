#pragma once

#include <functional>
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
};

/// What the signal core makes of a whole recording. Times are the recording's own.
struct Survey {
  /// Of the first frame and the last.
  TimeSpan whole;
  /// The last frame lasts one period too. With no frames it is 0.
  double duration_s = 0;
  signal::ChannelChoice choice;
  /// Where the chosen channel holds an unmistakable pulse, and where it has no samples.
  std::vector<TimeSpan> usable;
  std::vector<TimeSpan> holes;
  /// From `BeatFinder`. Empty when nothing looks like a pulse.
  std::vector<TimedBeat> beats;

  [[nodiscard]] double usable_s() const;
  [[nodiscard]] double usable_fraction() const;
  /// The median over the usable beats within a span.
  [[nodiscard]] std::optional<double> heart_rate_bpm(TimeSpan span) const;
  /// Says how much is needed, if no pulse was found in less than that.
  [[nodiscard]] std::optional<std::string> too_short() const;
};

/// A recording that can be played again and again, and so need not be held in memory.
struct Playback {
  using Listener = std::function<void(const Frame&)>;

  io::SourceInfo info;
  std::function<void(const Listener&)> play;
};

/// The track must outlive it.
Playback playback_of(const Track& track);

Survey survey(const Playback& recording);
inline Survey survey(const Track& track) {
  return survey(playback_of(track));
}

/// A beat as the paper's guard finds it, with its shape.
struct PaperBeat : TimedBeat {
  signal::Beat beat;
};

/// None is marked usable.
std::vector<PaperBeat> find_beats(const Track& track, signal::ChannelChoice choice);
/// Those of the surveyed channel. Empty when nothing looks like a pulse.
std::vector<PaperBeat> paper_beats(const Track& track, const Survey& survey);

/// An SVG of the whole recording, its heart rate, and a close-up of its beats. The close-up starts
/// `close_up_s` after the first sample, or else where the longest usable span does.
std::string plot_survey(const Playback& recording, const Survey& survey, const std::string& title,
                        std::optional<double> close_up_s);
inline std::string plot_survey(const Track& track, const Survey& survey, const std::string& title,
                               std::optional<double> close_up_s) {
  return plot_survey(playback_of(track), survey, title, close_up_s);
}

}  // namespace samepulse::eval

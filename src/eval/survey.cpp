#include "eval/survey.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/guard/heart_gate.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "core/signal/pulse_probe.hpp"
#include "eval/beat_finder.hpp"
#include "io/models/shipped.hpp"

namespace samepulse::eval {
namespace {

using signal::kBeatRateHz;

constexpr double kCheckRateHz = 32;
constexpr double kWindowS = signal::PulseProbe::kWindowS;
/// A longer stretch is checked in pieces, which bounds the memory.
constexpr double kLongestPieceS = 8 * 3600;

struct CheckedSpan {
  TimeSpan span;
  signal::PulseEvidence evidence;
};

/// Asks the guard's gate of clear stretches, either way up, since a sensor's filter can give a lamp
/// a shape that passes liveness.
class MachineCheck {
 public:
  /// Takes the guard's windows that end from `first` to `end` in the stretch.
  void add(signal::Values stretch, std::size_t first, std::size_t end, signal::PulseCheck& check) {
    std::vector<float> wave(std::min(end, signal::Liveness::kPiece));
    for (Side& side : sides_) {
      for (std::size_t at = std::max(first + kHop, wave.size()); at <= end && !side.would_enrol();
           at += kHop) {
        std::ranges::transform(
            stretch.first(at).last(wave.size()), wave.begin(),
            [&](double value) { return static_cast<float>(side.sign * (value - stretch[first])); });
        const auto signs = check.life_signs(wave);
        if (signs && side.gate.passes(*signs, 1)) ++side.passed;
      }
    }
  }

  /// An anaesthetised heart may look like a machine for minutes, so it takes the whole recording.
  [[nodiscard]] bool is_machine(bool inverted) const {
    const Side& side = sides_[inverted ? 1 : 0];
    return side.gate.sees_machine() && !side.would_enrol();
  }

 private:
  static constexpr auto kHop = static_cast<std::size_t>(2 * kCheckRateHz);

  struct Side {
    double sign;
    guard::HeartGate gate{models::shipped(guard::kStandardKind)};
    std::size_t passed = 0;

    [[nodiscard]] bool would_enrol() const { return passed >= guard::kEnrolledWindows; }
  };
  std::array<Side, 2> sides_{Side{1}, Side{-1}};
};

/// Cuts a channel's stretches between holes into equal parts of about the guard's window, and
/// checks them.
class ChannelCheck {
 public:
  explicit ChannelCheck(double start_s) : start_s_(start_s), resampler_(kCheckRateHz, start_s) {}

  void push(const Frame& frame, std::size_t channel) {
    if (frame.clock_stepped) resampler_.cut();
    resampler_.push(frame.time_s, frame.pulse[channel], [this](std::int64_t cell, double mean) {
      const auto held = std::ssize(stretch_);
      if (cell != first_cell_ + held ||
          static_cast<double>(held) >= kLongestPieceS * kCheckRateHz) {
        check_stretch();
        first_cell_ = cell;
      }
      stretch_.push_back(mean);
    });
  }

  const std::vector<CheckedSpan>& finish() {
    check_stretch();
    return checked_;
  }

  [[nodiscard]] const MachineCheck& machine_check() const { return machine_check_; }

 private:
  void check_stretch() {
    const signal::Values stretch = stretch_;
    const auto time_at = [this](std::size_t i) {
      return start_s_ + (static_cast<double>(first_cell_) + static_cast<double>(i)) / kCheckRateHz;
    };
    const std::size_t parts =
        std::max<std::size_t>(1, stretch.size() / signal::samples_in(kWindowS, kCheckRateHz));
    for (std::size_t part = 0; part < parts && !stretch.empty(); ++part) {
      const std::size_t first = stretch.size() * part / parts;
      const std::size_t end = stretch.size() * (part + 1) / parts;
      // In a long recording of a machine, noise passes for life in a part here and there.
      const std::size_t from = first - std::min(first, end - first);
      const std::size_t to = std::min(stretch.size(), 2 * end - first);
      const bool alive =
          check_.liveness(stretch.subspan(from, to - from)) >= signal::Liveness::kAlive;
      const signal::Values values = stretch.subspan(first, end - first);
      checked_.push_back(
          {{time_at(first), time_at(end)}, alive ? check_.judge(values) : signal::PulseEvidence{}});
      if (checked_.back().evidence.unmistakable()) machine_check_.add(stretch, first, end, check_);
    }
    stretch_.clear();
  }

  double start_s_;
  signal::Resampler resampler_;
  signal::PulseCheck check_{kCheckRateHz, 6 * kWindowS};
  std::int64_t first_cell_ = 0;
  std::vector<double> stretch_;
  std::vector<CheckedSpan> checked_;
  MachineCheck machine_check_;
};

/// Fills in all but the beats. Returns whether anything looks like a pulse.
bool check_channels(const Playback& recording, Survey& result) {
  std::vector<ChannelCheck> channels;
  channels.reserve(recording.info.channels.size());
  recording.play([&](const Frame& frame) {
    if (channels.empty()) result.whole.from_s = frame.time_s;
    while (channels.size() < recording.info.channels.size()) channels.emplace_back(frame.time_s);
    for (std::size_t c = 0; c < channels.size(); ++c) channels[c].push(frame, c);
    result.whole.to_s = frame.time_s;
  });
  if (channels.empty()) return false;
  result.duration_s = result.whole.to_s - result.whole.from_s + 1 / recording.info.rate_hz;

  signal::ChannelVote vote(recording.info.sensor());
  for (std::size_t c = 0; c < channels.size(); ++c) {
    for (const CheckedSpan& checked : channels[c].finish()) vote.add(c, checked.evidence);
  }
  result.choice = vote.leader();

  const std::vector<CheckedSpan>& chosen = channels[result.choice.channel].finish();
  const bool is_machine =
      channels[result.choice.channel].machine_check().is_machine(result.choice.inverted);
  std::size_t plausible = 0;
  std::optional<double> covered_s;
  for (const auto& [span, evidence] : chosen) {
    if (covered_s && span.from_s > *covered_s) result.holes.push_back({*covered_s, span.from_s});
    covered_s = span.to_s;
    if (is_machine) continue;
    plausible += evidence.plausible() ? 1 : 0;
    if (!evidence.unmistakable()) continue;
    if (result.usable.empty() || result.usable.back().to_s < span.from_s)
      result.usable.push_back(span);
    result.usable.back().to_s = span.to_s;
  }
  return !result.usable.empty() || 4 * plausible > chosen.size();
}

bool is_usable(double time_s, const Survey& survey) {
  const auto span = std::ranges::lower_bound(survey.usable, time_s, {}, &TimeSpan::to_s);
  return span != survey.usable.end() && span->from_s <= time_s;
}

std::vector<TimedBeat> beats_of(const Playback& recording, const Survey& survey) {
  std::vector<TimedBeat> beats;
  BeatFinder finder;
  signal::Resampler resampler(BeatFinder::kRateHz, survey.whole.from_s);
  std::size_t stretch = 0;
  std::int64_t first_cell = 0;
  std::int64_t next_cell = 0;
  const auto end_stretch = [&] {
    ++stretch;
    for (const double peak : finder.finish()) {
      const double cell = static_cast<double>(first_cell) + 0.5 + peak;
      const double time_s = survey.whole.from_s + cell / BeatFinder::kRateHz;
      beats.push_back({time_s, stretch, is_usable(time_s, survey)});
    }
  };
  const auto take = [&](std::int64_t cell, double mean) {
    if (cell != next_cell) {
      end_stretch();
      first_cell = cell;
    }
    next_cell = cell + 1;
    finder.push(survey.choice.inverted ? -mean : mean);
  };
  recording.play([&](const Frame& frame) {
    // A file may have grown since it was checked.
    if (frame.time_s > survey.whole.to_s) return;
    if (frame.clock_stepped) resampler.cut();
    resampler.push(frame.time_s, frame.pulse[survey.choice.channel], take);
  });
  end_stretch();
  return beats;
}

}  // namespace

Playback playback_of(const Track& track) {
  return {track.info(), [&track](const Playback::Listener& listener) {
            for (std::size_t i = 0; i < track.size(); ++i) listener(track.frame(i));
          }};
}

Survey survey(const Playback& recording) {
  Survey result;
  if (check_channels(recording, result)) result.beats = beats_of(recording, result);
  // Liveness looks no lower, and takes the harmonics of a slower lamp for a heart that varies.
  constexpr double kSlowestBpm = 30;
  if (result.heart_rate_bpm(result.whole).value_or(kSlowestBpm) < kSlowestBpm) {
    result.usable.clear();
    result.beats.clear();
  }
  return result;
}

std::vector<PaperBeat> find_beats(const Track& track, signal::ChannelChoice choice) {
  std::vector<PaperBeat> beats;
  signal::BeatStream stream;
  std::size_t stretch = 0;
  track.for_each_stretch(choice, kBeatRateHz, [&](double first_s, signal::Values values) {
    stream.reset();
    ++stretch;
    stream.push(values, [&](const signal::Beat& beat) {
      beats.push_back({{first_s + beat.position / kBeatRateHz, stretch, false}, beat});
    });
  });
  return beats;
}

std::vector<PaperBeat> paper_beats(const Track& track, const Survey& survey) {
  if (survey.beats.empty()) return {};
  std::vector<PaperBeat> beats = find_beats(track, survey.choice);
  for (PaperBeat& beat : beats) beat.usable = is_usable(beat.time_s, survey);
  return beats;
}

double Survey::usable_s() const {
  double total = 0;
  for (const TimeSpan& span : usable) total += span.to_s - span.from_s;
  return total;
}

double Survey::usable_fraction() const {
  return duration_s > 0 ? usable_s() / duration_s : 0;
}

std::optional<std::string> Survey::too_short() const {
  if (!usable.empty() || duration_s >= kWindowS) return std::nullopt;
  return fmt::format("too short to tell: it has {:.1f} s, and {} s are needed",
                     std::floor(10 * duration_s) / 10, kWindowS);
}

std::optional<double> Survey::heart_rate_bpm(TimeSpan span) const {
  std::vector<double> intervals;
  auto beat = std::ranges::lower_bound(beats, span.from_s, {}, &TimedBeat::time_s);
  for (; beats.end() - beat > 1 && beat[1].time_s <= span.to_s; ++beat) {
    if (beat[0].usable && beat[1].usable && beat[0].stretch == beat[1].stretch) {
      intervals.push_back(beat[1].time_s - beat[0].time_s);
    }
  }
  if (intervals.empty()) return std::nullopt;
  return 60 / signal::median(intervals);
}

}  // namespace samepulse::eval

#include "train/pulse_pool.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/pulse_stream.hpp"

namespace samepulse::lab {
namespace {

constexpr double kShortestPulseS = 55;
constexpr double kShortestMotionS = 30;
/// Past this, a track's clock has jumped.
constexpr double kLongestWaveS = 48 * 3600;

}  // namespace

double PulseWave::at(double time_s) const {
  const double position =
      std::clamp(time_s * kWaveRateHz - 0.5, 0.0, static_cast<double>(values.size()) - 1.001);
  const auto index = static_cast<std::size_t>(position);
  return values[index] +
         (position - static_cast<double>(index)) * (values[index + 1] - values[index]);
}

double PulseWave::beat_s(double from_s, double to_s) const {
  const auto first = std::ranges::lower_bound(beats_s, from_s);
  const auto end = std::ranges::upper_bound(beats_s, to_s);
  return end - first < 3 ? 1 : (end[-1] - *first) / static_cast<double>(end - first - 1);
}

PulseWave cut_wave(const eval::Track& track, const eval::Survey& survey, eval::TimeSpan span) {
  PulseWave wave;
  wave.values.assign(
      2 + signal::samples_in(std::clamp(span.to_s - span.from_s, 0.0, kLongestWaveS), kWaveRateHz),
      NAN);
  signal::Resampler resampler(kWaveRateHz, span.from_s);
  std::optional<double> level;
  const std::size_t end = track.index_at(span.to_s + kMaxBridgedGapS);
  for (std::size_t i = track.index_at(span.from_s - kMaxBridgedGapS); i < end; ++i) {
    const Frame frame = track.frame(i);
    if (frame.clock_stepped) resampler.cut();
    resampler.push(
        frame.time_s, frame.pulse[survey.choice.channel], [&](std::int64_t cell, double value) {
          if (cell < 0 || cell >= std::ssize(wave.values)) return;
          if (!level) level = value;
          wave.values[static_cast<std::size_t>(cell)] =
              static_cast<float>(survey.choice.inverted ? *level - value : value - *level);
        });
  }
  for (const eval::TimedBeat& beat : survey.beats) {
    if (beat.time_s >= span.from_s && beat.time_s <= span.to_s)
      wave.beats_s.push_back(beat.time_s - span.from_s);
  }
  return wave;
}

void PulsePool::add(const eval::Track& track) {
  const eval::Survey survey = eval::survey(track);
  std::vector<PulseWave> clean;
  const auto keep = [&](std::vector<PulseWave>& waves, eval::TimeSpan span, double shortest_s) {
    if (span.to_s - span.from_s < shortest_s) return;
    PulseWave wave = cut_wave(track, survey, {span.from_s + 1, span.to_s - 1});
    if (std::ranges::all_of(wave.values, signal::is_sample)) waves.push_back(std::move(wave));
  };
  double unclear_from_s = track.start_s();
  for (const eval::TimeSpan& span : survey.usable) {
    keep(motion, {unclear_from_s, span.from_s}, kShortestMotionS);
    keep(clean, span, kShortestPulseS);
    unclear_from_s = span.to_s;
  }
  if (!clean.empty()) pulses.push_back(std::move(clean));
}

void PulsePool::add(PulsePool other) {
  std::ranges::move(other.pulses, std::back_inserter(pulses));
  std::ranges::move(other.motion, std::back_inserter(motion));
}

}  // namespace samepulse::lab

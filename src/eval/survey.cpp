#include "eval/survey.hpp"

#include <algorithm>

#include "core/signal/pulse_probe.hpp"

namespace samepulse::eval {
namespace {

using signal::kBeatRateHz;

constexpr double kCheckRateHz = 32;

struct CheckedSpan {
  TimeSpan span;
  signal::PulseEvidence evidence;
};

/// Cuts each stretch between holes into equal parts of about the guard's window, and checks them.
std::vector<CheckedSpan> check_channel(const Track& track, std::size_t channel) {
  signal::PulseCheck check(kCheckRateHz, 6 * signal::PulseProbe::kWindowS);
  std::vector<CheckedSpan> checked;
  const auto check_stretch = [&](double first_s, signal::Values stretch) {
    const auto time_at = [start_s = first_s - 0.5 / kCheckRateHz](std::size_t i) {
      return start_s + static_cast<double>(i) / kCheckRateHz;
    };
    const std::size_t parts = std::max<std::size_t>(
        1, stretch.size() / signal::samples_in(signal::PulseProbe::kWindowS, kCheckRateHz));
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t first = stretch.size() * part / parts;
      const std::size_t end = stretch.size() * (part + 1) / parts;
      // In a long recording of a machine, noise passes for life in a part here and there.
      const std::size_t from = first - std::min(first, end - first);
      const std::size_t to = std::min(stretch.size(), 2 * end - first);
      const bool alive =
          check.liveness(stretch.subspan(from, to - from)) >= signal::Liveness::kAlive;
      checked.push_back(
          {{time_at(first), time_at(end)},
           alive ? check.judge(stretch.subspan(first, end - first)) : signal::PulseEvidence{}});
    }
  };
  track.for_each_stretch({channel, false}, kCheckRateHz, check_stretch);
  return checked;
}

}  // namespace

std::vector<TimedBeat> find_beats(const Track& track, signal::ChannelChoice choice) {
  std::vector<TimedBeat> beats;
  signal::BeatStream stream;
  std::size_t stretch = 0;
  track.for_each_stretch(choice, kBeatRateHz, [&](double first_s, signal::Values values) {
    stream.reset();
    ++stretch;
    stream.push(values, [&](const signal::Beat& beat) {
      beats.push_back({first_s + beat.position / kBeatRateHz, stretch, false, beat});
    });
  });
  return beats;
}

Survey survey(const Track& track) {
  signal::ChannelVote vote(track.sensor());
  std::vector<std::vector<CheckedSpan>> channels;
  for (std::size_t channel = 0; channel < track.sensor().channels; ++channel) {
    for (const auto& checked : channels.emplace_back(check_channel(track, channel)))
      vote.add(channel, checked.evidence);
  }
  Survey result;
  result.choice = vote.leader();

  std::size_t plausible = 0;
  std::optional<double> covered_s;
  for (const auto& [span, evidence] : channels[result.choice.channel]) {
    if (covered_s && span.from_s > *covered_s) result.holes.push_back({*covered_s, span.from_s});
    covered_s = span.to_s;
    plausible += evidence.plausible() ? 1 : 0;
    if (!evidence.unmistakable()) continue;
    if (result.usable.empty() || result.usable.back().to_s < span.from_s)
      result.usable.push_back(span);
    result.usable.back().to_s = span.to_s;
  }
  if (result.usable.empty() && 4 * plausible <= channels[result.choice.channel].size())
    return result;

  result.beats = find_beats(track, result.choice);
  for (TimedBeat& beat : result.beats) {
    const auto span = std::ranges::lower_bound(result.usable, beat.time_s, {}, &TimeSpan::to_s);
    beat.usable = span != result.usable.end() && span->from_s <= beat.time_s;
  }
  return result;
}

double Survey::usable_s() const {
  double total = 0;
  for (const TimeSpan& span : usable) total += span.to_s - span.from_s;
  return total;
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

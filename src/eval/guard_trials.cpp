#include "eval/guard_trials.hpp"

#include <algorithm>
#include <cmath>

#include "core/session/guard.hpp"
#include "core/signal/resampler.hpp"
#include "sim/random.hpp"

namespace samepulse::eval {
namespace {

using session::State;

/// Arm movements overlap the band of heart rates.
constexpr double kMotionKnotsHz = 4;

struct Level {
  double mean = 0;
  double spread = 0;
};
using Levels = std::array<Level, kMaxChannels>;

template <typename Take>
void for_frames(const Excerpt& excerpt, Take take) {
  const std::size_t end = excerpt.track->index_at(excerpt.from_s + excerpt.length_s);
  for (std::size_t i = excerpt.track->index_at(excerpt.from_s); i < end; ++i) {
    if (!take(excerpt.track->frame(i))) return;
  }
}

Levels levels_of(const Excerpt& excerpt) {
  Levels levels;
  std::vector<double> values;
  for (std::size_t channel = 0; channel < excerpt.track->sensor().channels; ++channel) {
    values.clear();
    for_frames(excerpt, [&](const Frame& frame) {
      if (signal::is_sample(frame.pulse[channel])) values.push_back(frame.pulse[channel]);
      return true;
    });
    const signal::Moments moments = signal::moments(values);
    levels[channel] = {moments.mean, moments.deviation};
  }
  return levels;
}

bool differs(const Frame& first, const Frame& second, std::size_t channels) {
  for (std::size_t i = 0; i < channels; ++i) {
    if (std::abs(first.pulse[i] - second.pulse[i]) > 0) return true;
  }
  return false;
}

/// Makes the tail's frames, on the lead's clock and scale.
class TailMixer {
 public:
  explicit TailMixer(const Splice& splice)
      : splice_(splice), wanted_(levels_of(splice.lead)), given_(levels_of(splice.tail)) {}

  [[nodiscard]] Frame mix(Frame frame, std::size_t repeat) const {
    const Track& lead = *splice_.lead.track;
    const double into_s =
        frame.time_s - splice_.tail.from_s + static_cast<double>(repeat) * splice_.tail.length_s;
    frame.time_s = splice_.lead.from_s + splice_.lead.length_s + splice_.hole_s + into_s;
    const bool fading = splice_.hole_s == 0 && into_s < splice_.fade_s;
    const Frame old =
        fading ? lead.frame(std::min(lead.index_at(frame.time_s), lead.size() - 1)) : frame;
    const double motion =
        splice_.motion > 0 ? splice_.motion * motion_.smooth(frame.time_s * kMotionKnotsHz) : 0;
    for (std::size_t i = 0; i < lead.sensor().channels; ++i) {
      double& value = frame.pulse[i];
      const double standard =
          given_[i].spread > 0 ? (value - given_[i].mean) / given_[i].spread : 0;
      value = wanted_[i].mean + wanted_[i].spread * (standard + motion);
      if (fading) value = std::lerp(old.pulse[i], value, into_s / splice_.fade_s);
    }
    return frame;
  }

 private:
  const Splice& splice_;
  Levels wanted_;
  Levels given_;
  sim::Random motion_{1};
};

}  // namespace

Followed follow(const Track& track, std::unique_ptr<guard::Recogniser> recogniser) {
  Followed result;
  session::Event last{track.start_s(), State::locked, session::Reason::opened};
  const auto count_time = [&](double until_s) {
    const double seconds = std::max(0.0, until_s - last.time_s);
    if (last.state != State::locked) result.seconds += seconds;
    if (last.state != State::locked && result.enrolled_after_s) result.enrolled_s += seconds;
    if (last.state == State::trusted) result.trusted_s += seconds;
  };
  session::Guard guard(track.sensor(), std::move(recogniser), [&](const session::Event& event) {
    count_time(event.time_s);
    last = event;
    if (event.state == State::locked) result.locks.push_back(event.reason);
    if (event.state == State::doubt) ++result.doubts;
    if (event.state == State::trusted && !result.enrolled_after_s)
      result.enrolled_after_s = event.time_s - track.start_s();
  });
  for (std::size_t i = 0; i < track.size(); ++i) {
    const Frame frame = track.frame(i);
    // As with `guard --keep-going`, a flat line starts no new session.
    if (guard.state() == State::locked &&
        (i == 0 || differs(frame, track.frame(i - 1), track.sensor().channels)))
      guard.open(std::max(frame.time_s, last.time_s));
    guard.push(frame);
  }
  count_time(track.end_s());
  return result;
}

SpliceOutcome play(const Splice& splice, std::unique_ptr<guard::Recogniser> recogniser) {
  SpliceOutcome outcome;
  const double join_s = splice.lead.from_s + splice.lead.length_s;
  session::Guard guard(splice.lead.track->sensor(), std::move(recogniser),
                       [&](const session::Event& event) {
                         if (!outcome.counts) return;
                         if (event.state == State::locked)
                           outcome.lock = {event.time_s - join_s, event.state, event.reason};
                         if (event.state == State::trusted && !outcome.regained_s)
                           outcome.regained_s = event.time_s - join_s;
                       });
  const auto push = [&guard](const Frame& frame) {
    guard.push(frame);
    return guard.state() != State::locked;
  };
  guard.open(splice.lead.from_s);
  for_frames(splice.lead, push);
  guard.advance(join_s);
  outcome.counts = guard.state() == State::trusted || guard.state() == State::doubt;
  if (!outcome.counts) return outcome;

  const TailMixer mixer(splice);
  for (std::size_t repeat = 0; repeat < splice.repeats; ++repeat)
    for_frames(splice.tail, [&](const Frame& frame) { return push(mixer.mix(frame, repeat)); });
  guard.advance(join_s + splice.hole_s +
                static_cast<double>(splice.repeats) * splice.tail.length_s);
  return outcome;
}

}  // namespace samepulse::eval

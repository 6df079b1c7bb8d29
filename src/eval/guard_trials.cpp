#include "eval/guard_trials.hpp"

#include <algorithm>
#include <cmath>

#include "core/session/authenticator.hpp"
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

bool tells_of_a_hole(session::Reason reason) {
  using enum session::Reason;
  return reason == hole || reason == no_signal || reason == unrecognised_after_hole;
}

/// Makes the tail's frames, on the lead's clock and scale.
class TailMixer {
 public:
  explicit TailMixer(const Splice& splice)
      : splice_(splice),
        wanted_(levels_of(splice.lead)),
        given_(levels_of(splice.tail)),
        first_s_(splice.tail.track->frame(splice.tail.track->index_at(splice.tail.from_s)).time_s),
        delay_s_(lead_at(splice.lead.from_s + splice.lead.length_s).delay_s) {}

  [[nodiscard]] Frame mix(Frame frame, std::size_t repeat) const {
    const Track& lead = *splice_.lead.track;
    // The tail's own look-ahead, or a step of its clock just before it, would be a hole at the
    // join.
    frame.delay_s = delay_s_;
    if (frame.time_s == first_s_) frame.clock_stepped = false;
    const double into_s =
        frame.time_s - splice_.tail.from_s + static_cast<double>(repeat) * splice_.tail.length_s;
    frame.time_s = splice_.lead.from_s + splice_.lead.length_s + splice_.hole_s + into_s;
    const bool fading = splice_.hole_s == 0 && into_s < splice_.fade_s;
    const Frame old = fading ? lead_at(frame.time_s) : frame;
    const double motion =
        splice_.motion > 0 ? splice_.motion * motion_.smooth(frame.time_s * kMotionKnotsHz) : 0;
    for (std::size_t i = 0; i < lead.sensor().channels; ++i) {
      double& value = frame.pulse[i];
      const double standard =
          given_[i].spread > 0 ? (value - given_[i].mean) / given_[i].spread : 0;
      value = wanted_[i].mean + wanted_[i].spread * (standard + motion);
      if (fading && signal::is_sample(old.pulse[i]))
        value = std::lerp(old.pulse[i], value, into_s / splice_.fade_s);
    }
    return frame;
  }

 private:
  [[nodiscard]] Frame lead_at(double time_s) const {
    const Track& lead = *splice_.lead.track;
    return lead.frame(std::min(lead.index_at(time_s), lead.size() - 1));
  }

  const Splice& splice_;
  Levels wanted_;
  Levels given_;
  double first_s_;
  double delay_s_;
  sim::Random motion_{1};
};

}  // namespace

Followed follow(const Track& track, const MakeGuard& make) {
  Followed result;
  session::Event last{track.start_s()};
  const auto count_time = [&](double until_s) {
    const double seconds = std::max(0.0, until_s - last.time_s);
    if (last.state != State::locked) result.seconds += seconds;
    if (last.state != State::locked && result.enrolled_after_s) result.enrolled_s += seconds;
    if (last.state == State::trusted) result.trusted_s += seconds;
  };
  const auto hear = [&](const session::Event& event) {
    count_time(event.time_s);
    last = event;
    if (event.state == State::locked) result.locks.push_back(event.reason);
    if (event.state == State::doubt) ++result.doubts;
    if (event.state == State::trusted && !result.enrolled_after_s)
      result.enrolled_after_s = event.time_s - track.start_s();
  };
  session::Authenticator authenticator(
      {.make_recogniser = make, .on_event = hear, .logs_in_again = true}, track.sensor());
  authenticator.log_in(track.start_s());
  for (std::size_t i = 0; i < track.size(); ++i) authenticator.push(track.frame(i));
  count_time(track.end_s());
  return result;
}

SpliceOutcome play(const Splice& splice, const MakeGuard& make) {
  SpliceOutcome outcome;
  const double join_s = splice.lead.from_s + splice.lead.length_s;
  const auto hear = [&](session::Event event) {
    if (!outcome.counts) return;
    event.time_s -= join_s;
    if (splice.hole_s == 0 && tells_of_a_hole(event.reason)) outcome.is_built = false;
    if (event.state == State::locked) outcome.lock = event;
    if (event.state == State::trusted && !outcome.regained_s) outcome.regained_s = event.time_s;
  };
  session::Authenticator authenticator({.make_recogniser = make, .on_event = hear},
                                       splice.lead.track->sensor());
  const auto push = [&authenticator](const Frame& frame) {
    authenticator.push(frame);
    return authenticator.state() != State::locked;
  };
  authenticator.log_in(splice.lead.from_s);
  for_frames(splice.lead, push);
  authenticator.advance(join_s);
  outcome.counts = authenticator.state() == State::trusted || authenticator.state() == State::doubt;
  if (!outcome.counts) return outcome;

  const TailMixer mixer(splice);
  for (std::size_t repeat = 0; repeat < splice.repeats; ++repeat)
    for_frames(splice.tail, [&](const Frame& frame) { return push(mixer.mix(frame, repeat)); });
  authenticator.advance(join_s + splice.hole_s +
                        static_cast<double>(splice.repeats) * splice.tail.length_s);
  outcome.counts = outcome.is_built;
  return outcome;
}

}  // namespace samepulse::eval

#include "eval/guard_script.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/resampler.hpp"
#include "core/signal/statistics.hpp"
#include "sim/random.hpp"

namespace samepulse::eval {
namespace {

/// Arm movements overlap the band of heart rates.
constexpr double kMotionKnotsHz = 4;
/// Two wrists lie at different angles, and a quicker turn would be a jolt.
constexpr double kShortestTurnS = 2;
/// In microsiemens. Less is no contact, which is nothing to go on from.
constexpr double kLeastConductance = 0.02;
/// How far back a slow channel's last sample is looked for.
constexpr double kLongestHoldS = 2;
/// Far more than the rounding of a sum of times, and far less than any sensor's period.
constexpr double kHairS = 1e-5;
/// Two periods at the lowest rate. A frame that is further off lies beyond a gap.
constexpr double kMostSnapS = 0.1;

std::size_t first_index(const Track& track, double time_s) {
  return track.index_at(time_s - kHairS);
}

struct Level {
  double mean = 0;
  double spread = 0;
};
using Levels = std::array<Level, kMaxChannels>;

Levels levels_of(const Excerpt& excerpt) {
  const Track& track = *excerpt.track;
  const std::size_t end = first_index(track, excerpt.to_s());
  Levels levels;
  std::vector<double> values;
  for (std::size_t channel = 0; channel < track.sensor().channels; ++channel) {
    values.clear();
    for (std::size_t i = first_index(track, excerpt.from_s); i < end; ++i) {
      const double value = track.frame(i).pulse[channel];
      if (signal::is_sample(value)) values.push_back(value);
    }
    const signal::Moments moments = signal::moments(values);
    levels[channel] = {moments.mean, moments.deviation};
  }
  return levels;
}

/// The frame at a time, with each slow channel's last sample. Past its end a track runs backwards,
/// so that no channel sticks.
Frame held_at(const Track& track, double time_s) {
  time_s = std::min(time_s, 2 * track.end_s() - time_s);
  std::size_t index = std::min(first_index(track, time_s), track.size() - 1);
  Frame frame = track.frame(index);
  const OtherChannels has = track.info().others;
  const auto lacks_any = [&] {
    return (has.motion && std::isnan(frame.motion[0])) ||
           (has.conductance && std::isnan(frame.contact.conductance)) ||
           (has.temperature && std::isnan(frame.contact.temperature));
  };
  while (index > 0 && lacks_any()) {
    const Frame before = track.frame(--index);
    if (before.time_s < time_s - kLongestHoldS) break;
    if (std::isnan(frame.motion[0])) frame.motion = before.motion;
    for (const auto channel : {&Contact::conductance, &Contact::temperature}) {
      if (std::isnan(frame.contact.*channel)) frame.contact.*channel = before.contact.*channel;
    }
  }
  return frame;
}

/// Puts one part's frames on the script's clock and scale.
class Fitting {
 public:
  /// `before` is the last frame of the part before, as it was played.
  Fitting(const Script& script, const Part& part, const Levels& wanted, double start_s,
          const std::optional<Frame>& before)
      : script_(&script),
        part_(&part),
        wanted_(wanted),
        given_(part.scaled_by ? levels_of(*part.scaled_by) : Levels{}),
        shift_s_(start_s - part.excerpt.from_s),
        own_(held_at(*part.excerpt.track, part.excerpt.from_s).contact),
        before_(before),
        sensor_(script.wearer.track->sensor()),
        channels_(part.excerpt.track->sensor().channels),
        noise_(script.noise_seed) {}

  [[nodiscard]] Frame fit(Frame frame) const {
    frame.time_s += shift_s_;
    // The part's own look-ahead would be a hole at the join.
    if (before_) frame.delay_s = before_->delay_s;
    fit_pulse(frame);
    if (sensor_.others.any()) fit_skin(frame);
    return frame;
  }

  /// What it would give at a time, even past its end.
  [[nodiscard]] Frame at(double time_s) const {
    return fit(held_at(*part_->excerpt.track, time_s - shift_s_));
  }

 private:
  void fit_pulse(Frame& frame) const {
    if (!part_->scaled_by && part_->noise == 0) return;
    const double motion =
        part_->motion > 0 ? part_->motion * motion_.smooth(frame.time_s * kMotionKnotsHz) : 0;
    const auto given = frame.pulse;
    for (std::size_t i = 0; i < sensor_.channels; ++i) {
      // A clip of a take-off may have fewer channels than the sensor.
      const std::size_t from = std::min(i, channels_ - 1);
      double& value = frame.pulse[i] = given[from];
      if (part_->scaled_by) {
        const auto [mean, spread] = given_[from];
        value = wanted_[i].mean + (value - mean) * (spread > 0 ? wanted_[i].spread / spread : 0);
      }
      value += wanted_[i].spread * motion;
      if (part_->noise > 0) {
        const auto instant = std::llround((frame.time_s - script_->start_s()) / kHairS);
        value += wanted_[i].spread * part_->noise * noise_.branch(i).normal(instant);
      }
    }
  }

  void fit_skin(Frame& frame) const {
    using enum Part::Skin;
    Contact& contact = frame.contact;
    if (part_->skin == wearers) {
      const Frame live = held_at(*script_->wearer.track, frame.time_s);
      frame.motion = live.motion;
      contact = live.contact;
    }
    if (before_ && part_->skin == unbroken) {
      contact.conductance = static_cast<float>(
          moved_conductance(contact.conductance, own_.conductance, before_->contact.conductance));
    }
    if (before_ && (part_->skin == unbroken || part_->skin == leaves)) {
      const float step = before_->contact.temperature - own_.temperature;
      if (std::isfinite(step)) contact.temperature += step;
    }
    // A part may have channels that the sensor lacks.
    if (!sensor_.others.motion) frame.motion.fill(NAN);
    if (!sensor_.others.conductance) contact.conductance = NAN;
    if (!sensor_.others.temperature) contact.temperature = NAN;
    if (!sensor_.others.on_skin) contact.on_skin = NAN;
  }

  const Script* script_;
  const Part* part_;
  Levels wanted_;
  Levels given_;
  double shift_s_;
  /// At the part's start, as recorded.
  Contact own_;
  std::optional<Frame> before_;
  Sensor sensor_;
  std::size_t channels_;
  sim::Random motion_{1};
  sim::Random noise_;
};

void fade_in(Frame& frame, const Frame& old, double into_s, double fade_s) {
  for (std::size_t i = 0; i < kMaxChannels && into_s < fade_s; ++i) {
    if (signal::is_sample(old.pulse[i]))
      frame.pulse[i] = std::lerp(old.pulse[i], frame.pulse[i], into_s / fade_s);
  }
  const auto turned = static_cast<float>(into_s / std::max(fade_s, kShortestTurnS));
  for (std::size_t i = 0; i < frame.motion.size(); ++i) {
    if (std::isfinite(old.motion[i]))
      frame.motion[i] = std::lerp(old.motion[i], frame.motion[i], turned);
  }
}

bool is_lost(const std::vector<Interval>& dropouts, double time_s) {
  const auto next = std::ranges::upper_bound(dropouts, time_s, {}, &Interval::high);
  return next != dropouts.end() && next->low <= time_s;
}

}  // namespace

Excerpt excerpt_of(const Track& track, double from_s, double length_s) {
  const auto snapped = [&](double time_s) {
    const std::size_t index = first_index(track, time_s);
    const double frame_s = index < track.size() ? track.frame(index).time_s : time_s;
    return frame_s - time_s < kMostSnapS ? frame_s : time_s;
  };
  const double start_s = snapped(from_s);
  return {&track, start_s, snapped(start_s + length_s) - start_s};
}

double moved_conductance(double value, double own, double wanted) {
  if (!(wanted >= kLeastConductance) || std::isnan(own)) return value;
  if (wanted >= own) return value + wanted - own;
  const double floor = wanted / 2;
  return value <= floor ? value : floor + (value - floor) * (wanted - floor) / (own - floor);
}

double Script::end_s() const {
  double time_s = start_s();
  for (const Part& part : parts) time_s += part.hole_s + part.excerpt.length_s;
  return time_s;
}

Script script_of(const Excerpt& wearer) {
  return {wearer, {{wearer}}};
}

void for_each_frame(const Script& script, const std::function<bool(const Frame&)>& take) {
  const Levels wanted = script.parts.size() > 1 ? levels_of(script.wearer) : Levels{};
  std::optional<Fitting> old;
  double start_s = script.start_s();
  for (const Part& part : script.parts) {
    const Track& track = *part.excerpt.track;
    if (track.size() == 0) return;
    const auto before = old ? std::optional(old->at(start_s)) : std::nullopt;
    start_s += part.hole_s;
    const Fitting fitting(script, part, wanted, start_s, before);
    const double fading_s =
        old && part.hole_s == 0 && part.fade_s > 0 ? std::max(part.fade_s, kShortestTurnS) : 0;
    const std::size_t first = first_index(track, part.excerpt.from_s);
    const std::size_t end = &part == &script.parts.back()
                                ? track.index_at(part.excerpt.to_s() + kHairS)
                                : first_index(track, part.excerpt.to_s());
    for (std::size_t i = first; i < end; ++i) {
      Frame frame = fitting.fit(track.frame(i));
      // A step of its clock just before it is no part of it.
      if (i == first) frame.clock_stepped = false;
      const double into_s = std::max(0.0, frame.time_s - start_s);
      if (old && into_s < fading_s) fade_in(frame, old->at(frame.time_s), into_s, part.fade_s);
      if (!is_lost(script.dropouts, frame.time_s) && !take(frame)) return;
    }
    old = fitting;
    start_s += part.excerpt.length_s;
  }
}

}  // namespace samepulse::eval

#include "train/match_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/match/matcher.hpp"
#include "core/match/pulse_phase.hpp"
#include "sim/machine.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {
namespace {

using match::kAttemptS;

constexpr double kShortestRelayS = 0.5;
constexpr double kLongestRelayS = 2;
constexpr double kLatestStampS = 0.2;
/// The mean and the deviation of how much later a camera's rhythm comes than its beats.
constexpr double kCameraSkewS = 0.15;
constexpr double kCameraSkewSpreadS = 0.3;

/// How two places on the body and two clocks put one beat apart.
double random_lag_s(sim::Draws& draws) {
  return draws.chance(0.5) ? draws.uniform(-0.27, 0.27) : 0.07 * draws.normal();
}

/// A stretch of a wave, played `speed` times as fast.
struct Excerpt {
  const PulseWave* wave;
  double from_s;
  double speed;
  /// A slow swing of the heart rate, as a share of it: patients' hearts are steadier than users'.
  double swing = 0;
  double swing_s = 1;

  [[nodiscard]] double place_s(double time_s) const {
    const double plain_s = from_s + speed * time_s;
    const double radians_per_s = 2 * std::numbers::pi / swing_s;
    return plain_s + swing / radians_per_s * std::sin(radians_per_s * plain_s);
  }
  double operator()(double time_s) const { return wave->at(place_s(time_s)); }
  [[nodiscard]] double beat_s(double length_s) const {
    return wave->beat_s(place_s(0), place_s(length_s)) * length_s /
           (place_s(length_s) - place_s(0));
  }
  [[nodiscard]] double room_s() const {
    return std::max(0.0, wave->duration_s() - speed * kAttemptS);
  }
};

/// From a random recording, at a random heart rate or at about `beat_s`.
Excerpt random_excerpt(const PulsePool& pool, std::optional<double> beat_s, sim::Draws& draws) {
  Excerpt excerpt{};
  // Some speed within a third of the real one reaches the wanted rate for most recordings.
  for (int tries = 0; tries < 20; ++tries) {
    const auto& waves = pool.pulses[draws.below(pool.pulses.size())];
    excerpt = {&waves[draws.below(waves.size())], 0, 1.5};
    // With room before it for a relay.
    excerpt.from_s = draws.uniform(excerpt.speed * kLongestRelayS, excerpt.room_s());
    excerpt.speed = 1;
    excerpt.swing = draws.chance(0.6) ? draws.uniform(0.005, 0.05) : 0;
    excerpt.swing_s = draws.uniform(25, 140);
    const double wanted =
        beat_s ? excerpt.beat_s(kAttemptS) / *beat_s : std::exp(0.2 * draws.normal());
    excerpt.speed = std::clamp(wanted, 0.65, 1.5);
    const double rate_bpm = 60 / excerpt.beat_s(kAttemptS);
    if (excerpt.speed == wanted && rate_bpm > 38 && rate_bpm < 185) break;
  }
  return excerpt;
}

/// Another start, at least `kShortestReplayS` away if the room allows.
double replay_start_s(double start_s, double room_s, sim::Draws& draws) {
  const double before_s = std::max(0.0, start_s - kShortestReplayS);
  const double after_s = std::max(0.0, room_s - start_s - kShortestReplayS);
  if (before_s + after_s == 0) return start_s > room_s / 2 ? 0 : room_s;
  const double place_s = draws.uniform(0, before_s + after_s);
  return place_s < before_s ? place_s : room_s - (place_s - before_s);
}

/// A forger's best steady pulse: the owner's exact rate over some length, and their beat or a sine.
Course steady_pulse(const Excerpt& owner, sim::Draws& draws) {
  const double length_s = draws.uniform(5, kAttemptS);
  const double beat_s = owner.beat_s(length_s);
  const double phase_s =
      length_s / 2 + draws.uniform(-0.5, 0.5) * (draws.chance(0.5) ? beat_s : 0.2);
  if (draws.chance(0.3))
    return [=](double t) { return std::sin(2 * std::numbers::pi * (t - phase_s) / beat_s); };
  const double model_s = length_s / 2;
  const double drift = owner(model_s + beat_s) - owner(model_s);
  return [=](double t) {
    const double turns = (t - phase_s) / beat_s;
    const double part = turns - std::floor(turns);
    return owner(model_s + part * beat_s) - part * drift;
  };
}

Course wearable_course(PairKind kind, const PulsePool& pool, Excerpt owner, sim::Draws& draws) {
  if (kind == PairKind::steady) return steady_pulse(owner, draws);
  if (kind == PairKind::stranger) {
    // Strangers at another heart rate are easy, so most are near the owner's.
    const double near_s = owner.beat_s(kAttemptS) * (1 + 0.04 * draws.normal());
    return random_excerpt(pool, draws.chance(0.7) ? std::optional(near_s) : std::nullopt, draws);
  }
  if (kind == PairKind::late) {
    const double delay_s = 0.6 * std::pow(kShortestReplayS / 0.6, draws.uniform());
    owner.from_s += owner.speed * (owner.from_s > owner.room_s() / 2 ? -delay_s : delay_s);
  } else if (kind == PairKind::replay) {
    owner.from_s = replay_start_s(owner.from_s, owner.room_s(), draws);
  } else {
    owner.from_s += owner.speed * random_lag_s(draws);
  }
  return owner;
}

enum class Token { contact, camera_network, skin_colour };

Token random_token(sim::Draws& draws) {
  const double choice = draws.uniform();
  if (choice < 0.3) return Token::camera_network;
  return choice > 0.65 ? Token::skin_colour : Token::contact;
}

/// What two sensors make of their courses.
ClipPair sensed(PairKind kind, Token token, const Course& seen, const Course& worn,
                const PulsePool& pool, sim::Draws& draws) {
  const bool by_colour = token == Token::skin_colour;
  const bool redrawn = token == Token::camera_network || (by_colour && draws.chance(0.3));
  const auto sense = [&](const Course& course) {
    return kind == PairKind::steady && draws.chance(0.4) ? sample(course) : resense(course, draws);
  };
  ClipPair pair{kind, sense(redrawn ? redraw(seen, draws) : seen), sense(worn)};
  if (kind == PairKind::noise) {
    pair.wearable = noise(draws);
    // Two devices that are shaken together share their noise.
    if (draws.chance(0.5)) pair.token = pair.wearable;
  }
  // Some pairs are clean throughout, as from two good sensors at rest.
  if (!by_colour && draws.chance(kind == PairKind::steady ? 0.3 : 0.08)) return pair;
  disturb(pair.token, by_colour ? draws.uniform(-6, 6) : draws.uniform(2, 22), pool.motion, draws);
  if (draws.chance(0.7)) disturb(pair.wearable, draws.uniform(0, 30), pool.motion, draws);
  return pair;
}

Clip view_of(const sim::RandomMachine& machine, double start_s, sim::Draws& draws) {
  signal::Trace trace({1, Polarity::up}, match::kTimingRateHz, kAttemptS);
  trace.begin(start_s);
  const io::Recording seen =
      machine.seen_at(machine.rate_hz, start_s + kAttemptS + 1, draws.below(1U << 30U));
  for (const Frame& frame : seen.frames) trace.push(frame);
  return {trace.channel(0).begin(), trace.channel(0).end()};
}

ClipPair machine_pair(double lag_s, sim::Draws& draws) {
  // Seeds far from those of the tests.
  const std::uint64_t seed = 1'000'000 + draws.below(1U << 30U);
  sim::RandomMachine machine(seed);
  // Mains that wanders less is too steady to match anyway.
  machine.wander_hz = draws.uniform(0.003, 0.025);
  const double start_s = draws.uniform(0.5, 8);
  ClipPair pair{PairKind::machine, view_of(machine, start_s, draws), {}};
  if (draws.chance(0.3)) {
    const sim::RandomMachine other_sensor(seed + 1);
    machine.noise = other_sensor.noise;
    machine.coloured_noise = other_sensor.coloured_noise;
    machine.clipped = other_sensor.clipped;
    machine.step = other_sensor.step;
    machine.band = other_sensor.band;
  }
  pair.wearable = view_of(machine, start_s + lag_s, draws);
  const double side_up = draws.chance(0.5) ? 1 : -1;
  for (Clip* clip : {&pair.token, &pair.wearable}) {
    const double level = clip->front();
    for (double& value : *clip) value = side_up * (value - level);
  }
  return pair;
}

ClipPair twin_pair(double lag_s, const PulsePool& pool, sim::Draws& draws) {
  const Excerpt first = random_excerpt(pool, std::nullopt, draws);
  Excerpt second = first;
  second.from_s += second.speed * lag_s;
  if (draws.chance(0.5)) return {PairKind::owner, sample(first), sample(second)};
  sim::Draws same = draws;
  return {PairKind::owner, resense(first, draws), resense(second, same)};
}

}  // namespace

PairKind random_kind(sim::Draws& draws) {
  const double choice = draws.uniform();
  if (choice < 0.3) return PairKind::owner;
  if (choice < 0.58) return PairKind::stranger;
  if (choice < 0.84) return PairKind::replay;
  if (choice < 0.87) return PairKind::late;
  return choice < 0.96 ? PairKind::steady : PairKind::noise;
}

ClipPair made_up_pair(PairKind kind, const PulsePool& pool, sim::Draws& draws) {
  const Excerpt owner = random_excerpt(pool, std::nullopt, draws);
  const Course worn = wearable_course(kind, pool, owner, draws);
  // An owner with no variability is no different from a steady forgery.
  const Course seen = kind == PairKind::steady && draws.chance(0.3) ? worn : Course(owner);
  return sensed(kind, random_token(draws), seen, worn, pool, draws);
}

ClipPair owner_or_relay(const PulsePool& pool, sim::Draws& draws) {
  const PairKind kind = draws.chance(0.5) ? PairKind::owner : PairKind::late;
  const Token token = random_token(draws);
  const Excerpt owner = random_excerpt(pool, std::nullopt, draws);
  Course seen = owner;
  double early_s = 0.05 * draws.normal();
  if (token != Token::contact) {
    seen = skew_rhythm(owner, owner.beat_s(kAttemptS),
                       kCameraSkewS + kCameraSkewSpreadS * draws.normal());
    if (draws.chance(0.5)) early_s += draws.uniform(0, kLatestStampS);
  }
  if (kind == PairKind::late) {
    early_s -= draws.uniform(kShortestRelayS, kLongestRelayS);
  } else if (draws.chance(0.25)) {
    early_s = draws.uniform(-kTrainingLagS, kTrainingLagS);
  }
  Excerpt worn = owner;
  worn.from_s += worn.speed * early_s;
  return sensed(kind, token, seen, worn, pool, draws);
}

ClipPair machine_or_twins(const PulsePool& pool, sim::Draws& draws) {
  const double lag_s = draws.chance(0.3) ? 0 : random_lag_s(draws);
  const bool twins = draws.chance(0.2);
  ClipPair pair = twins ? twin_pair(lag_s, pool, draws) : machine_pair(lag_s, draws);
  // A machine has noise of its own.
  if (draws.chance(twins ? 0.6 : 0.1)) {
    for (Clip* clip : {&pair.token, &pair.wearable})
      disturb(*clip, draws.uniform(10, 35), pool.motion, draws);
  }
  return pair;
}

ClipPair real_pair(PairKind kind, const RealPair& owner, const RealPair& stranger,
                   sim::Draws& draws) {
  const Excerpt token{&owner.token, draws.uniform(0, owner.token.duration_s() - kAttemptS), 1};
  Excerpt wearable{&owner.wearable, token.from_s + random_lag_s(draws), 1};
  if (kind == PairKind::replay)
    wearable.from_s = replay_start_s(token.from_s, token.room_s(), draws);
  if (kind == PairKind::stranger)
    wearable = {&stranger.wearable, draws.uniform(0, stranger.wearable.duration_s() - kAttemptS),
                1};
  return {kind, sample(token), sample(wearable)};
}

}  // namespace samepulse::lab

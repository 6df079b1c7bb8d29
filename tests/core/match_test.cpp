#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "core/match/attempt.hpp"
#include "core/match/delay_check.hpp"
#include "core/match/methods.hpp"
#include "core/match/timing_matcher.hpp"
#include "core/signal/dots.hpp"
#include "eval/dataset.hpp"
#include "io/models/shipped.hpp"
#include "sim/machine.hpp"
#include "sim/simulator.hpp"
#include "support/allocations.hpp"
#include "support/files.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using io::Recording;
using match::Decision;
using match::Reason;
using match::Result;
using match::Side;

/// Pushes `chunk` frames of each side in turn.
Result attempt(match::Matcher& matcher, const Recording& token, const Recording& wearable,
               std::size_t chunk = 16) {
  match::Attempt attempt(matcher, token.info.sensor(), wearable.info.sensor());
  const std::size_t allocations = test::allocation_count();
  attempt.begin(token.start_s());
  for (std::size_t first = 0; !attempt.result(); first += chunk) {
    for (const auto& [side, recording] :
         {std::pair(Side::token, &token), {Side::wearable, &wearable}}) {
      for (std::size_t i = first; i < std::min(first + chunk, recording->frames.size()); ++i)
        attempt.push(side, recording->frames[i]);
      if (first + chunk >= recording->frames.size()) attempt.end(side);
    }
  }
  EXPECT_EQ(test::allocation_count(), allocations);
  return *attempt.result();
}

Recording finger(const sim::Person& person, double seconds = 32) {
  return sim::record(person, sim::finger(), seconds);
}
Recording ring(const sim::Person& person, double seconds = 32) {
  return sim::record(person, sim::ring(), seconds);
}

Recording moved(Recording recording, double shift_s) {
  for (Frame& frame : recording.frames) frame.time_s += shift_s;
  return recording;
}

class EitherMatch : public testing::TestWithParam<std::string> {
 protected:
  Result run(const Recording& token, const Recording& wearable, std::size_t chunk = 16) {
    return attempt(*matcher_, token, wearable, chunk);
  }

  std::unique_ptr<match::Matcher> matcher_ =
      match::make_matcher(models::shipped("match-" + GetParam()));
  sim::Person owner_{1};
};
INSTANTIATE_TEST_SUITE_P(Methods, EitherMatch, testing::Values("default", "paper"),
                         [](const auto& method) { return method.param; });

TEST_P(EitherMatch, AcceptsTheOwnerAndRejectsAStranger) {
  const Result owner = run(finger(owner_), ring(owner_));
  EXPECT_EQ(owner.decision(), Decision::accept);
  EXPECT_GE(owner.after_s, 6);
  const Result stranger = run(finger(owner_), ring(sim::Person(2)));
  EXPECT_EQ(stranger.decision(), Decision::reject);
  EXPECT_LE(stranger.after_s, 30);
  EXPECT_GT(owner.score, stranger.score);
}

TEST_P(EitherMatch, AnyChunkingGivesTheSameResult) {
  for (const auto& wearable : {ring(owner_), ring(sim::Person(2)), ring(sim::Person(2), 19)}) {
    const Result single = run(finger(owner_), wearable, 1);
    const Result whole = run(finger(owner_), wearable, 100'000);
    EXPECT_EQ(single.reason, whole.reason);
    EXPECT_EQ(single.score, whole.score);
    EXPECT_EQ(single.after_s, whole.after_s);
  }
}

TEST_P(EitherMatch, GainLevelAndTimeOriginChangeNothing) {
  const double score = run(finger(owner_), ring(owner_)).score;
  const double size = std::abs(ring(owner_).frames.front().pulse[0]);
  for (const auto& [gain, level] : {std::pair(1e-9, 0.0), {1e-5, 3.0}, {1e5, 4e9}, {1e12, 0.0}}) {
    Recording scaled = ring(owner_);
    for (Frame& frame : scaled.frames) frame.pulse[0] = frame.pulse[0] / size * gain + level;
    EXPECT_NEAR(run(finger(owner_), scaled).score, score, 0.002) << gain;
    EXPECT_NEAR(run(moved(finger(owner_), 1.7e9), moved(scaled, 1.7e9)).score, score, 0.1) << gain;
  }
}

TEST_P(EitherMatch, AWildLevelBeforeAHoleChangesNothing) {
  const auto with_level = [&](double level) {
    Recording wearable = ring(owner_);
    for (Frame& frame : wearable.frames) {
      if (frame.time_s < 2) frame.pulse[0] = frame.time_s < 1 ? level : NAN;
    }
    return run(finger(owner_), wearable);
  };
  EXPECT_EQ(with_level(1e14).decision(), Decision::accept);
  EXPECT_EQ(with_level(1e14).score, with_level(0).score);
}

TEST_P(EitherMatch, RawCountsMayStartWithZeros) {
  for (const double zeros_s : {0.02, 0.2, 1.0, 3.0}) {
    Recording wearable = ring(owner_);
    for (Frame& frame : wearable.frames) {
      if (frame.time_s < zeros_s) frame.pulse[0] = 0;
    }
    EXPECT_EQ(run(finger(owner_), wearable).decision(), Decision::accept) << zeros_s;
  }
}

TEST_P(EitherMatch, NoiseIsNeverAcceptedNotEvenAgainstItself) {
  int retries = 0;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    const Recording noise = test::noise(seed, 31);
    EXPECT_EQ(run(noise, noise).decision(), Decision::retry) << seed;
    const Decision against_pulse = run(noise, ring(owner_)).decision();
    EXPECT_NE(against_pulse, Decision::accept) << seed;
    retries += against_pulse == Decision::retry ? 1 : 0;
  }
  EXPECT_GE(retries, 85);
}

TEST_P(EitherMatch, ClicksStepsAndNarrowNoiseAreNeverAcceptedAgainstThemselves) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    sim::Draws draws(seed, 3);
    signal::BandPass narrow({seed % 2 == 0 ? 1 : 0.1, seed % 2 == 0 ? 1.5 : 1}, 4, 50);
    double level = 0;
    const Recording noise = test::sampled(50, 31, [&](double) {
      const double click = draws.chance(0.03) ? 1 : 0;
      level += click;
      return std::array{click, level, narrow.step(draws.normal())}[seed % 3];
    });
    EXPECT_NE(run(noise, noise).decision(), Decision::accept) << seed;
  }
  EXPECT_EQ(run(finger(owner_), finger(owner_)).decision(), Decision::accept);
}

TEST_P(EitherMatch, StepsThatFallIntoARhythmByChanceAreNotAccepted) {
  for (const std::uint64_t seed : {1564, 2308, 3205, 3305}) {
    sim::Draws draws(seed, 1);
    const double hz = 0.5 + 2.5 * draws.uniform();
    const double hiss = static_cast<double>(seed % 2) * std::pow(10, -4 + 4 * draws.uniform());
    double level = 0;
    const Recording steps = test::sampled(64, 31, [&](double) {
      level += draws.uniform() < hz / 64 ? draws.normal() : 0;
      return level + hiss * draws.normal();
    });
    EXPECT_NE(run(steps, steps).decision(), Decision::accept) << seed;
  }
}

TEST_P(EitherMatch, ARetryNamesWhatIsWrong) {
  const Recording flat = test::sampled(64, 31, [](double) { return 512.0; });
  EXPECT_EQ(run(flat, flat).reason, Reason::no_token_pulse);
  EXPECT_EQ(run(finger(owner_), flat).reason, Reason::no_wearable_pulse);
  EXPECT_EQ(run(finger(owner_, 5.5), ring(owner_)).reason, Reason::too_short);
  EXPECT_EQ(run(finger(owner_), {ring(owner_).info, {}}).reason, Reason::too_short);
}

TEST_P(EitherMatch, HolesAndClockStepsAreNeverJoined) {
  Recording missing = ring(owner_);
  Recording stepped = missing;
  for (std::size_t i = 1; i < missing.frames.size(); ++i) {
    if (std::fmod(missing.frames[i].time_s, 4) > 3.3) missing.frames[i].pulse[0] = NAN;
    stepped.frames[i].clock_stepped =
        std::fmod(stepped.frames[i].time_s, 4) < std::fmod(stepped.frames[i - 1].time_s, 4);
  }
  EXPECT_EQ(run(finger(owner_), missing).reason, Reason::holes);
  EXPECT_EQ(run(finger(owner_), stepped).reason, Reason::holes);
}

TEST_P(EitherMatch, UsesTheBestOfSeveralChannels) {
  Recording several = ring(owner_);
  several.info.channels = {"noise", "missing", "pulse"};
  sim::Draws draws(1, 1);
  for (Frame& frame : several.frames) frame.pulse = {draws.normal(), NAN, frame.pulse[0]};
  EXPECT_EQ(run(finger(owner_), several).decision(), Decision::accept);
}

TEST_P(EitherMatch, LookAheadCountsInTheTimeOfTheResult) {
  Recording late = finger(owner_);
  for (Frame& frame : late.frames) frame.delay_s = 4;
  EXPECT_NEAR(run(late, ring(owner_)).after_s, run(finger(owner_), ring(owner_)).after_s + 4, 0.05);
  EXPECT_LE(run(late, test::noise(0, 40)).after_s, 30);
}

TEST_P(EitherMatch, EndsByItsDeadlineWhenFramesStop) {
  match::Attempt silent(*matcher_, {}, {});
  silent.begin(100);
  silent.advance(129.9);
  EXPECT_FALSE(silent.result());
  silent.advance(130);
  ASSERT_TRUE(silent.result());
  EXPECT_EQ(silent.result()->decision(), Decision::retry);
}

class DefaultMatch : public testing::Test {
 protected:
  bool accepts(const Recording& token, const Recording& wearable) {
    return attempt(*matcher_, token, wearable).decision() == Decision::accept;
  }

  std::unique_ptr<match::Matcher> matcher_ = match::make_matcher(models::shipped("match-default"));
};

TEST_F(DefaultMatch, ServesHeartRatesFrom40To180AndIrregularHearts) {
  for (const double bpm : {40.0, 60.0, 100.0, 140.0, 180.0}) {
    for (const bool irregular : {false, true}) {
      sim::Person person(4);
      person.rhythm.rate_bpm = bpm;
      person.rhythm.irregular = irregular;
      EXPECT_TRUE(accepts(finger(person), ring(person))) << bpm << " " << irregular;
    }
  }
}

TEST_F(DefaultMatch, RefusesReplaysAndStrangersAtTheSameRate) {
  int accepted = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const sim::Person owner(seed);
    sim::Person stranger(seed + 100);
    stranger.rhythm.rate_bpm = owner.rhythm.rate_bpm;
    accepted += accepts(finger(owner), ring(stranger)) ? 1 : 0;
    accepted += accepts(finger(owner), moved(ring(owner, 92), -60)) ? 1 : 0;
  }
  EXPECT_LE(accepted, 2);
}

TEST_F(DefaultMatch, RefusesASteadyPulseAtTheOwnersRateAtAnyPhase) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const sim::Person owner(seed);
    sim::Person machine = owner;
    machine.rhythm = {.rate_bpm = owner.rhythm.rate_bpm};
    const double beat_s = 60 / owner.rhythm.rate_bpm;
    for (int tenth = 0; tenth < 10; ++tenth) {
      const double shift_s = beat_s * tenth / 10;
      EXPECT_FALSE(accepts(finger(owner), moved(ring(machine, 34), -shift_s)))
          << seed << " " << tenth;
      const auto sine = [&](double t) {
        return std::sin(2 * std::numbers::pi * (t + shift_s) / beat_s);
      };
      EXPECT_FALSE(accepts(finger(owner), test::sampled(64, 32, sine))) << seed << " " << tenth;
    }
    EXPECT_FALSE(accepts(finger(machine), ring(machine))) << seed;
    EXPECT_FALSE(accepts(finger(machine), finger(machine))) << seed;
  }
}

TEST_F(DefaultMatch, OnAFewSecondsOnlyAHopelessScoreIsAReject) {
  std::set<Decision> decisions;
  const sim::Person owner(1);
  for (int late_s = 1; late_s < 20; ++late_s) {
    const Result result = attempt(*matcher_, finger(owner, 6.5), moved(ring(owner), -late_s));
    if (result.decision() == Decision::reject) {
      EXPECT_LE(result.score, -9);
    }
    if (result.score < 0) decisions.insert(result.decision());
  }
  EXPECT_EQ(decisions, (std::set{Decision::reject, Decision::retry}));
}

TEST_F(DefaultMatch, BoundsTheLag) {
  const sim::Person owner(1);
  for (const double shift_s : {-0.15, 0.15})
    EXPECT_TRUE(accepts(finger(owner), moved(ring(owner), shift_s)));
  for (const double shift_s : {-2.0, -0.85, 0.85, 1.0, 2.0, 3.0})
    EXPECT_FALSE(accepts(finger(owner), moved(ring(owner, 40), shift_s)));
}

TEST_F(DefaultMatch, TheWearableMayBeEarlierThanItMayBeLate) {
  const Recording pulse = finger(sim::Person(1), 40);
  EXPECT_TRUE(accepts(pulse, moved(pulse, -0.3)));
  EXPECT_TRUE(accepts(pulse, moved(pulse, 0.22)));
  EXPECT_FALSE(accepts(pulse, moved(pulse, 0.3)));
}

TEST_F(DefaultMatch, APulseOutOfStepIsRejectedWithAHintAtTheClocks) {
  const sim::Person owner(1);
  for (const double shift_s : {-0.85, 0.4, 0.85}) {
    const Result result = attempt(*matcher_, finger(owner), moved(ring(owner, 40), shift_s));
    EXPECT_EQ(result.reason, Reason::out_of_step) << shift_s;
    EXPECT_EQ(result.decision(), Decision::reject);
  }
  EXPECT_EQ(attempt(*matcher_, finger(owner), ring(sim::Person(2))).reason,
            Reason::different_pulse);
}

/// With white noise of `size` times the pulse's deviation.
Recording noisy(Recording recording, double size, std::uint64_t seed) {
  std::vector<double> values;
  values.reserve(recording.frames.size());
  for (const Frame& frame : recording.frames) values.push_back(frame.pulse[0]);
  const double deviation = size * signal::moments(values).deviation;
  sim::Draws draws(seed, 5);
  for (Frame& frame : recording.frames) frame.pulse[0] += deviation * draws.normal();
  return recording;
}

/// The shipped model's tensors, but for those whose names begin so.
std::vector<nn::Tensor> tensors_without(std::initializer_list<std::string_view> prefixes) {
  const auto whole = models::shipped("match-default").tensors;
  std::vector<nn::Tensor> tensors(whole.begin(), whole.end());
  for (const std::string_view prefix : prefixes) {
    const auto has_prefix = [=](const nn::Tensor& one) { return one.name.starts_with(prefix); };
    EXPECT_GT(std::erase_if(tensors, has_prefix), 0U) << prefix;
  }
  return tensors;
}

TEST_F(DefaultMatch, InNoiseAPulseOneBeatLateIsKeptOutAndAnUnsureOwnerRetries) {
  // These hearts wander only as mains does, so the test for a machine would refuse most of them.
  const auto tensors = tensors_without({match::kHeartNetwork});
  matcher_ = match::make_matcher({match::kTimingKind, tensors});
  int owners_in = 0;
  int late_in = 0;
  int unsure = 0;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    sim::Person owner(seed);
    // Quick and slow to change, so that each beat is much like the last.
    owner.rhythm = {.rate_bpm = 120, .slow_variability = owner.rhythm.slow_variability};
    const Recording token = noisy(finger(owner), 1, seed);
    const Result result = attempt(*matcher_, token, ring(owner));
    EXPECT_NE(result.reason, Reason::out_of_step) << seed;
    owners_in += result.decision() == Decision::accept ? 1 : 0;
    unsure += result.reason == Reason::inconclusive && result.score < 0 ? 1 : 0;
    late_in += accepts(token, moved(ring(owner), 0.55)) ? 1 : 0;
  }
  EXPECT_GE(owners_in, 45);
  EXPECT_GE(unsure, 1);
  EXPECT_LE(late_in, 1);
}

TEST_F(DefaultMatch, AnOwnerWithAPoorTokenIsNeverRejectedAndAStrangerStillIs) {
  int owners_in = 0;
  int strangers_rejected = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const sim::Person owner(seed);
    const Recording token = noisy(finger(owner), 2, seed);
    const Decision decision = attempt(*matcher_, token, ring(owner)).decision();
    EXPECT_NE(decision, Decision::reject) << seed;
    owners_in += decision == Decision::accept ? 1 : 0;
    const Decision other = attempt(*matcher_, token, ring(sim::Person(seed + 100))).decision();
    EXPECT_NE(other, Decision::accept) << seed;
    strangers_rejected += other == Decision::reject ? 1 : 0;
  }
  EXPECT_GE(owners_in, 20);
  EXPECT_GE(strangers_rejected, 10);
}

TEST_F(DefaultMatch, TwoViewsOfOneLampDoNotMatchThoughItsMainsWanders) {
  int lamps = 0;
  int matched = 0;
  int filtered = 0;
  int filtered_matched = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const sim::RandomMachine lamp(seed);
    if (lamp.wander_hz < 0.004) continue;
    ++(lamp.band ? filtered : lamps);
    if (!accepts(lamp.seen_at(lamp.rate_hz, 31, seed),
                 lamp.seen_at(lamp.rate_hz, 31, seed + 99'999)))
      continue;
    // Two lamps that beat against each other vary in both timing and shape, as a heart does.
    EXPECT_TRUE(lamp.is_reshaped()) << seed;
    ++(lamp.band ? filtered_matched : matched);
  }
  EXPECT_LE(matched, 1);
  EXPECT_GT(lamps, 200);
  // A sensor's filter can give a ramp the shape of a beat.
  EXPECT_LT(filtered_matched, 0.05 * filtered);
}

/// A second pulse clears suspicion on these, with no accept.
TEST_F(DefaultMatch, TwoViewsOfOneLampSeldomGiveLogOddsOfOnePulse) {
  constexpr double kRoundS = 12;
  const auto trace_of = [&](const Recording& recording) {
    signal::Trace trace(recording.info.sensor(), matcher_->rate_hz(), kRoundS);
    trace.begin(0);
    for (const Frame& frame : recording.frames) trace.push(frame);
    return trace;
  };
  const auto log_odds = [&](const Recording& token, const Recording& wearable) {
    const std::size_t cells = signal::samples_in(kRoundS, matcher_->rate_hz());
    return matcher_->test(trace_of(token), trace_of(wearable), cells).log_odds.value_or(0);
  };
  EXPECT_GT(log_odds(finger(sim::Person(1)), ring(sim::Person(1))), 1.5);
  int lamps = 0;
  int agreeing = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const sim::RandomMachine lamp(seed);
    if (lamp.wander_hz < 0.004) continue;
    ++lamps;
    const auto view = [&](std::uint64_t noise) {
      return lamp.seen_at(lamp.rate_hz, kRoundS + 1, noise);
    };
    agreeing += log_odds(view(seed), view(seed + 99'999)) > 0 ? 1 : 0;
  }
  EXPECT_LT(agreeing, 0.03 * lamps);
}

TEST(MatchModel, ANetworkThatOverflowsPassesNothing) {
  const std::vector<float> huge(1024, 3e38F);
  for (const std::string prefix : {"", match::kStepNetwork, match::kHeartNetwork}) {
    std::vector<nn::Tensor> tensors = tensors_without({});
    for (nn::Tensor& tensor : tensors) {
      if (tensor.name == prefix + "score.weight" || tensor.name == prefix + "score.bias")
        tensor.values = std::span(huge).first(tensor.values.size());
    }
    const auto matcher = match::make_matcher({match::kTimingKind, tensors});
    const sim::Person owner(1);
    EXPECT_NE(attempt(*matcher, finger(owner), ring(owner)).decision(), Decision::accept) << prefix;
  }
}

/// As the first release trained them.
TEST(MatchModel, WithTheScoreAloneStillAcceptsOwnersAndRefusesRelays) {
  const auto tensors =
      tensors_without({match::kStepNetwork, match::kHeartNetwork, match::kLengthCredit});
  const auto matcher = match::make_matcher({match::kTimingKind, tensors});
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const sim::Person owner(seed);
    const auto decision = [&](const Recording& wearable) {
      return attempt(*matcher, finger(owner), wearable).decision();
    };
    EXPECT_EQ(decision(ring(owner)), Decision::accept) << seed;
    EXPECT_NE(decision(moved(ring(owner), 60 / owner.rhythm.rate_bpm)), Decision::accept) << seed;
    EXPECT_NE(decision(ring(sim::Person(seed + 100))), Decision::accept) << seed;
  }
}

/// A pulse at `kTimingRateHz` whose beats come up to 40 ms early and late, in a little noise.
std::vector<float> wavering(double beat_hz, double seconds, double late_s, double overtone,
                            std::uint64_t seed) {
  constexpr double kTurn = 2 * std::numbers::pi;
  sim::Draws draws(seed, 6);
  std::vector<float> values(signal::samples_in(seconds, match::kTimingRateHz));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double time_s = static_cast<double>(i) / match::kTimingRateHz - late_s;
    const double phase = kTurn * beat_hz * (time_s + 0.04 * std::sin(kTurn * 0.17 * time_s));
    values[i] = static_cast<float>(std::sin(phase) + overtone * std::cos(2 * phase) +
                                   0.02 * draws.normal());
  }
  return values;
}

TEST(PulsePhase, EvensOutAPulseLongAfterABurstThatDwarfsIt) {
  std::vector<float> raw = wavering(1.2, match::kAttemptS, 0, 0.5, 1);
  for (std::size_t i = 16; i < 48; ++i) raw[i] *= 1e4F;
  std::array<float, match::PulsePhase::kScratch> scratch{};
  match::PulsePhase side;
  side.load(raw, false, signal::PowerSpectrum(match::PulsePhase::kSpectrumSize), scratch);
  const signal::Samples after = side.wave().last(600);
  EXPECT_NEAR(signal::moments(after).deviation, 1.1, 0.15);
  EXPECT_GT(signal::dot(after, std::span(raw).last(600)) / 600, 0.75);
}

TEST(Dots, EqualOneDotProductForEachRow) {
  const std::vector<float> rows = wavering(1, 10, 0, 0.5, 1);
  const std::vector<float> values = wavering(1, 10, 0, 0.5, 2);
  for (const std::size_t length : {0, 5, 8, 29}) {
    for (std::size_t count = 1; count <= 7; ++count) {
      const auto shared = std::span(values).first(length);
      std::vector<float> sums(count, NAN);
      signal::dots(shared, rows, 11, sums);
      for (std::size_t i = 0; i < count; ++i)
        EXPECT_NEAR(sums[i], signal::dot(shared, std::span(rows).subspan(i * 11)), 1e-5);
    }
  }
}

TEST(DelayCheck, TellsInStepFromLateAtEveryRateLengthAndLag) {
  std::array<float, match::kDelayScratch> scratch{};
  for (const double beat_hz : {0.63, 1.2, 2.0, 3.13}) {
    for (const double seconds : {5.0, 12.0, match::kAttemptS}) {
      for (const double lag_s : {-10 / match::kTimingRateHz, 0.0, match::kLatestS}) {
        SCOPED_TRACE(testing::Message() << beat_hz << " Hz, " << seconds << " s, " << lag_s);
        const auto lead = [&](double late_s) {
          return match::lead_in_step(wavering(beat_hz, seconds, 0, 0.5, 1),
                                     wavering(beat_hz, seconds, late_s, -0.3, 2), lag_s, beat_hz,
                                     scratch)
              .over_late();
        };
        EXPECT_GT(lead(lag_s), 0);
        EXPECT_LT(lead(lag_s + std::ceil(0.6 * beat_hz) / beat_hz), 0);
      }
    }
  }
}

#ifndef SAMEPULSE_CORE_ONLY
class RealMatch : public DefaultMatch {
 protected:
  static std::vector<eval::MatchRecording> pairs_of(const std::string& manifest) {
    return eval::load_match_set({test::shared("data/" + manifest)}, {}, {}, {}).recordings;
  }

  /// Of attempts that start `hop_s` apart, with the wearable so late.
  double share_in(std::span<const eval::MatchRecording> pairs, double hop_s, double late_s) {
    double accepted = 0;
    double attempts = 0;
    for (const eval::MatchRecording& pair : pairs) {
      for (const double start_s : pair.starts_s(hop_s, 32)) {
        const Recording wearable = cut(pair.wearable, start_s + 1 - pair.shift_s - late_s);
        accepted += accepts(cut(pair.token, start_s + 1), wearable) ? 1 : 0;
        ++attempts;
      }
    }
    return accepted / attempts;
  }

 private:
  static Recording cut(const eval::Track& track, double start_s) {
    Recording clip{track.info(), {}};
    for (auto i = track.index_at(start_s); i < track.index_at(start_s + 31); ++i)
      clip.frames.push_back(track.frame(i));
    return moved(clip, -start_s);
  }
};

TEST_F(RealMatch, RefusesWristsThatAreLate) {
  REQUIRE_SHARED("data/cogwear");
  const auto pairs = pairs_of("cogwear/match-rest.csv");
  EXPECT_GT(share_in(pairs, 20, 0), 0.9);
  EXPECT_LE((share_in(pairs, 20, 0.4) + share_in(pairs, 20, 0.7) + share_in(pairs, 20, 0.85)) / 3,
            0.01);
}

TEST_F(RealMatch, RefusesDriversWristsThatAreAboutOneBeatLate) {
  REQUIRE_SHARED("data/drivers");
  const auto pairs = pairs_of("drivers/match.csv");
  EXPECT_GT(share_in(pairs, 600, 0), 0.6);
  for (const double late_s : {0.65, 0.85}) EXPECT_LE(share_in(pairs, 300, late_s), 0.01) << late_s;
}

/// The manifest's offset for this task is one beat from that of the same sitting's rest.
TEST_F(RealMatch, FindsAnOffsetThatWasFittedOneBeatLate) {
  REQUIRE_SHARED("data/cogwear");
  const auto pairs = pairs_of("cogwear/match-task.csv");
  const auto first = std::span(pairs).first(1);
  EXPECT_LT(share_in(first, 10, 0), 0.3);
  EXPECT_GT(share_in(first, 10, -0.62), 0.7);
}
#endif

TEST_F(DefaultMatch, HigherSecurityTakesMoreEvidence) {
  const auto thresholds = models::shipped("match-default").values(match::kThresholds, 3);
  EXPECT_LT(thresholds[0], thresholds[1]);
  EXPECT_LT(thresholds[1], thresholds[2]);
  const sim::Person owner(1);
  for (const auto& level : match::kSecurityLevels) {
    const auto matcher = match::make_matcher(models::shipped("match-default"), level.security);
    const Result result =
        attempt(*matcher, sim::record(owner, sim::camera_pulse(), 34), ring(owner));
    EXPECT_EQ(result.decision(), Decision::accept);
    EXPECT_GT(result.score, thresholds[static_cast<std::size_t>(level.security)]);
  }
}

}  // namespace
}  // namespace samepulse

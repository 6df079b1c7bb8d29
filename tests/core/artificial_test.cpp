#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "core/guard/methods.hpp"
#include "core/match/attempt.hpp"
#include "core/match/methods.hpp"
#include "core/signal/pulse_stream.hpp"
#include "eval/inputs.hpp"
#include "eval/survey.hpp"
#include "io/models/shipped.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using guard::Finding;
using io::Recording;

constexpr double kTurn = 2 * std::numbers::pi;

/// About 1 high, at a phase of the mains in turns.
using Waveform = double (*)(double);

double rectified(double turns) {
  return std::abs(std::sin(kTurn * turns));
}
double filament(double turns) {
  return std::pow(std::sin(kTurn * turns), 2);
}
double sine(double turns) {
  return std::sin(kTurn * turns) / 2;
}
double hum(double turns) {
  return sine(turns) + 0.3 * sine(3 * turns + 0.1) + 0.1 * sine(5 * turns + 0.3);
}
double distorted(double turns) {
  return sine(2 * turns) + 0.1 * sine(4 * turns);
}
double sawtooth(double turns) {
  return std::fmod(2 * turns, 1);
}
double dimmed(double turns) {
  return sawtooth(turns) < 0.3 ? 1 : 0;
}

/// An LED whose capacitor runs down by this many tenths of its time constant between crests.
template <int Tenths>
double smoothed(double turns) {
  const double decay = Tenths / 10.0;
  const double charge = std::exp(-decay * sawtooth(turns + 0.25));
  return std::max(rectified(turns), charge) / std::min(1.0, decay);
}

struct Machine {
  Waveform waveform = rectified;
  double hz = 50.5;
  double noise = 2;
  /// Slow swings of the frequency, and of the brightness as a share.
  double drift_hz = 0;
  double fading = 0;
  double jitter_s = 0;
  /// The deviation of a random walk of the frequency, which forgets in 10 s.
  double wander_hz = 0;
  /// Shares of the brightness: a shadow that sways every 3 s, and a lamp on another supply.
  double shadow = 0;
  double second_lamp = 0;

  /// In whole counts.
  [[nodiscard]] Recording seen_at(double rate_hz, double seconds, std::uint64_t seed = 1) const {
    sim::Draws draws(seed, 0);
    // Every sensor sees the same mains.
    sim::Draws mains(1, 1);
    double off_hz = 0;
    double wandered = 0;
    return test::sampled(rate_hz, seconds, [&](double t) {
      off_hz += wander_hz * std::sqrt(0.2 / rate_hz) * mains.normal() - off_hz / (10 * rate_hz);
      wandered += off_hz / rate_hz;
      const double turns =
          hz * (t + 1 + jitter_s * draws.normal()) + drift_hz * 20 * sine(t / 63) + wandered;
      const double lamps = waveform(turns) * (1 + 2 * shadow * sine(0.3 * t)) +
                           second_lamp * waveform((hz + 0.2) * t);
      const double light = (200 + 100 * lamps) * (1 + 2 * fading * sine(t / 23));
      return std::round(1800 + light + noise * draws.normal());
    });
  }
};

Recording interleaved(std::size_t channels, double rate_hz, double seconds, std::uint64_t seed) {
  sim::Draws draws(seed, 0);
  std::vector<double> levels(channels);
  for (double& level : levels) level = draws.uniform(0, 300'000);
  std::size_t row = 0;
  return test::sampled(rate_hz, seconds, [&](double) {
    return std::round(levels[row++ % channels] + 20 * draws.normal());
  });
}

/// Every beat is the same, and nothing breathes.
Recording paced(double bpm, bool rounded, double rate_hz, double seconds) {
  sim::Draws draws(1, 0);
  return test::sampled(rate_hz, seconds, [&](double t) {
    const double turns = t * bpm / 60;
    const auto hump = [=](double at, double width) {
      return std::exp(-std::pow(std::remainder(turns - at, 1) / width, 2));
    };
    const double beat =
        rounded ? sine(turns) + 0.25 * sine(2 * turns) : hump(0, 0.13) + 0.4 * hump(0.27, 0.18);
    return 2000 + 100 * beat + draws.normal();
  });
}

struct Followed {
  std::optional<double> enrolled_s;
  double last_recognised_s = 0;
};

/// A method that refuses noise by itself gets every sample, checked or not.
Followed follow(const std::string& method, const Recording& recording,
                std::optional<bool> inverted = {}) {
  const auto recogniser = guard::make_recogniser(models::shipped("guard-" + method));
  Followed followed;
  bool locked = false;
  signal::PulseStream stream(
      recording.info.sensor(), recogniser->check(), [&](const signal::PulseSample& sample) {
        const Finding finding = locked ? Finding::nothing : recogniser->push(sample.value);
        if (finding == Finding::enrolled) followed.enrolled_s = sample.time_s;
        if (finding == Finding::wearer) followed.last_recognised_s = sample.time_s;
        locked = locked || finding == Finding::stranger;
      });
  if (inverted) stream.choose({0, *inverted});
  for (const Frame& frame : recording.frames) stream.push(frame);
  return followed;
}

bool enrols_either_way_up(const std::string& method, const Recording& recording) {
  return follow(method, recording, false).enrolled_s || follow(method, recording, true).enrolled_s;
}

bool accepts(const std::string& method, const Recording& token, const Recording& wearable) {
  const auto matcher = match::make_matcher(models::shipped("match-" + method));
  match::Attempt attempt(*matcher, token.info.sensor(), wearable.info.sensor());
  attempt.begin(token.start_s());
  for (const auto& [side, recording] :
       {std::pair(match::Side::token, &token), {match::Side::wearable, &wearable}}) {
    for (const Frame& frame : recording->frames) attempt.push(side, frame);
    attempt.end(side);
  }
  return attempt.result().value().decision() == match::Decision::accept;
}

eval::Survey survey(const Recording& recording) {
  eval::Track track(recording.info);
  for (const Frame& frame : recording.frames) track.append(frame);
  return eval::survey(track);
}

/// `twin` is the same source, as another sensor saw it.
void expect_no_pulse(const Recording& recording, const Recording& twin) {
  const eval::Survey seen = survey(recording);
  EXPECT_EQ(seen.usable_s(), 0);
  EXPECT_FALSE(seen.heart_rate_bpm({recording.start_s(), recording.end_s()}));
  for (const std::string method : {"default", "paper"}) {
    EXPECT_FALSE(enrols_either_way_up(method, recording)) << method;
    EXPECT_FALSE(accepts(method, recording, twin)) << method;
  }
}

Recording real(const std::string& name, std::optional<double> rate_hz = {}) {
  io::ReadOptions options;
  options.rate_hz = rate_hz;
  return io::read_all(*eval::open_input(test::shared("data/" + name), options));
}

TEST(Artificial, FlickerAndHumAreNoPulse) {
  struct Case {
    double rate_hz;
    double mains_hz;
  };
  int kind = 0;
  for (const Waveform waveform : {rectified, filament, hum, sawtooth, dimmed}) {
    ++kind;
    for (const auto [rate_hz, mains_hz] :
         {Case{100, 50.5}, {25, 49.3}, {50, 50.9}, {20, 60.6}, {64, 59.98}, {125, 61}, {400, 49}}) {
      SCOPED_TRACE(fmt::format("waveform {}, {} Hz at {} Hz", kind, mains_hz, rate_hz));
      const Machine lamp{waveform, mains_hz};
      expect_no_pulse(lamp.seen_at(rate_hz, 80), lamp.seen_at(rate_hz, 32, 2));
    }
  }
}

TEST(Artificial, NoiseDriftFadingAndJitterDoNotBringALampToLife) {
  for (const Machine& lamp : {Machine{.noise = 0}, Machine{.noise = 25}, Machine{.drift_hz = 0.05},
                              Machine{.fading = 0.2}, Machine{.jitter_s = 3e-4}}) {
    SCOPED_TRACE(fmt::format("{} {} {} {}", lamp.noise, lamp.drift_hz, lamp.fading, lamp.jitter_s));
    expect_no_pulse(lamp.seen_at(100, 80), lamp.seen_at(25, 32, 2));
  }
}

TEST(Artificial, WanderingMainsIsNoPulse) {
  for (int kind = 0; const Waveform waveform : {rectified, filament, smoothed<10>}) {
    SCOPED_TRACE(++kind);
    const Machine lamp{.waveform = waveform, .wander_hz = 0.02};
    expect_no_pulse(lamp.seen_at(100, 200), lamp.seen_at(100, 32, 2));
  }
}

TEST(Artificial, AShadowOrASecondLampDoesNotBringALampToLife) {
  for (const Machine& lamp : {Machine{.shadow = 0.05}, Machine{.shadow = 0.15},
                              Machine{.second_lamp = 0.1}, Machine{.second_lamp = 0.3}}) {
    SCOPED_TRACE(fmt::format("{} {}", lamp.shadow, lamp.second_lamp));
    expect_no_pulse(lamp.seen_at(100, 80), lamp.seen_at(100, 32, 2));
  }
}

TEST(Artificial, ALampWithASmoothingCapacitorIsNoPulse) {
  for (int kind = 0; const Waveform waveform : {smoothed<3>, smoothed<10>, smoothed<20>}) {
    ++kind;
    // Below 50 Hz, the alias runs backwards.
    for (const double mains_hz : {50.5, 49.4, 50.9}) {
      SCOPED_TRACE(fmt::format("waveform {}, {} Hz", kind, mains_hz));
      const Machine lamp{waveform, mains_hz};
      expect_no_pulse(lamp.seen_at(100, 80), lamp.seen_at(100, 32, 2));
    }
  }
}

TEST(Artificial, SinesAreNoPulse) {
  for (const double hz : {0.5, 0.8, 1.2, 2.0, 3.1, 4.0, 6.0, 8.0}) {
    SCOPED_TRACE(hz);
    const Machine tone{sine, hz};
    expect_no_pulse(tone.seen_at(64, 80), tone.seen_at(30, 32, 2));
  }
}

TEST(Artificial, InterleavedChannelsAreNoPulse) {
  for (std::size_t channels = 2; channels <= 6; ++channels) {
    for (const double rate_hz : {25, 55, 100, 125, 200}) {
      SCOPED_TRACE(fmt::format("{} at {} Hz", channels, rate_hz));
      const Recording column = interleaved(channels, rate_hz, 80, channels);
      expect_no_pulse(column, column);
    }
  }
}

TEST(Artificial, ALampGivesNoEvidenceOfAPulse) {
  for (const Waveform waveform : {rectified, smoothed<10>, distorted}) {
    std::vector<double> values;
    for (const Frame& frame : Machine{waveform}.seen_at(100, 8).frames)
      values.push_back(frame.pulse[0]);
    EXPECT_EQ(signal::PulseCheck(100, 8).judge(values).strength, 0);
  }
}

TEST(Artificial, ALampThatReplacesAPulseIsNeverTheWearer) {
  constexpr double kSwapS = 90;
  for (const std::string method : {"default", "paper"}) {
    for (const Waveform waveform : {rectified, filament, sawtooth}) {
      // The wearer whom it resembles most: steady, rounded and at its own rate.
      Recording recording = paced(72, true, 100, kSwapS);
      for (Frame frame : Machine{waveform, 50.6}.seen_at(100, 90).frames) {
        frame.time_s += kSwapS;
        recording.frames.push_back(frame);
      }
      const Followed followed = follow(method, recording);
      EXPECT_TRUE(followed.enrolled_s) << method;
      // Until then, a finding still rests on the wearer's last beats.
      EXPECT_LT(followed.last_recognised_s, kSwapS + 10) << method;
    }
  }
}

TEST(Artificial, PacedHeartsStillEnrol) {
  for (const double bpm : {50, 60, 72, 100, 150}) {
    for (const double rate_hz : {25, 64, 250}) {
      SCOPED_TRACE(fmt::format("{} bpm at {} Hz", bpm, rate_hz));
      for (const bool rounded : {false, true}) {
        const Recording heart = paced(bpm, rounded, rate_hz, 90);
        EXPECT_GT(survey(heart).usable_s(), 80) << rounded;
        // The trained gate is wary of a wave that is both slow and rounded, however it beats.
        EXPECT_TRUE(follow("default", heart).last_recognised_s > 85 || (rounded && bpm < 70));
        EXPECT_TRUE(follow("paper", heart).enrolled_s) << rounded;
      }
    }
  }
}

TEST(Artificial, PacedHeartsEnrolOnEverySimulatedSensor) {
  // These two have the steepest upstrokes of the first forty.
  const std::array<std::uint64_t, 3> seeds{13, 39, 1};
  std::size_t turn = 0;
  for (const sim::SensorSpec& sensor : sim::presets()) {
    for (const double bpm : {60, 90, 140}) {
      sim::Person wearer(seeds.at(turn++ % seeds.size()));
      wearer.rhythm = {.rate_bpm = bpm};
      EXPECT_GT(follow("default", sim::record(wearer, sensor, 60)).last_recognised_s, 50)
          << sensor.name << " " << bpm;
    }
  }
}

TEST(Artificial, APulseUnderHumStillEnrols) {
  for (const double mains_hz : {50, 60}) {
    sim::SensorSpec sensor = sim::finger();
    sensor.rate_hz = 250;
    Recording recording = sim::record(sim::Person(1), sensor, 60);
    const auto [low, high] = std::ranges::minmax(recording.frames, {},
                                                 [](const Frame& frame) { return frame.pulse[0]; });
    for (Frame& frame : recording.frames)
      frame.pulse[0] += (high.pulse[0] - low.pulse[0]) * sine(mains_hz * frame.time_s);
    EXPECT_TRUE(follow("default", recording).enrolled_s) << mains_hz;
  }
}

TEST(Artificial, AFindingIsAsOldAsTheMiddleOfItsWindow) {
  EXPECT_NEAR(guard::make_recogniser(models::shipped("guard-default"))->finding_age_s(), 3.86,
              0.01);
}

TEST(ArtificialOnRealData, ABandOnATableAndTheKnownCasesAreNoPulse) {
  REQUIRE_SHARED("data/take-offs/off7.hea");
  Recording table = real("take-offs/off7.hea");
  std::erase_if(table.frames, [](const Frame& frame) { return frame.time_s < 605; });
  for (const Recording& recording :
       {table, real("cases/flicker-120hz-at-128hz.csv"), real("cases/flicker-60hz-at-64hz.csv"),
        real("cases/four-levels-no-pulse.csv", 55)}) {
    expect_no_pulse(recording, recording);
  }
}

TEST(ArtificialOnRealData, AnaesthetisedHeartsStillEnrol) {
  REQUIRE_SHARED("data/capnobase");
  for (const auto& file : std::filesystem::directory_iterator(test::shared("data/capnobase"))) {
    if (file.path().extension() != ".mat") continue;
    Recording recording = io::read_all(*eval::open_input(file.path(), {}));
    std::erase_if(recording.frames, [](const Frame& frame) { return frame.time_s > 60; });
    EXPECT_TRUE(follow("default", recording).enrolled_s) << file.path();
  }
}

}  // namespace
}  // namespace samepulse

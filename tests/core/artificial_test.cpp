#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/guard/methods.hpp"
#include "core/match/attempt.hpp"
#include "core/match/methods.hpp"
#include "core/signal/pulse_stream.hpp"
#include "eval/inputs.hpp"
#include "eval/survey.hpp"
#include "io/manifest.hpp"
#include "io/models/shipped.hpp"
#include "sim/machine.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/followed.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using guard::Finding;
using io::Recording;
using sim::filament;
using sim::Machine;
using sim::rectified;
using sim::ripple;
using sim::sawtooth;
using sim::sine;
using sim::Waveform;
using Waveforms = std::vector<Waveform>;

const Waveform kOddHum = sim::hum({{3, 0.3, 0.1}, {5, 0.1, 0.3}});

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
        rounded ? hump(0, 0.18) + 0.5 * hump(0.27, 0.22) : hump(0, 0.13) + 0.4 * hump(0.27, 0.18);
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
  for (const Waveform& waveform :
       Waveforms{rectified, filament, kOddHum, sawtooth, sim::pwm(0.3)}) {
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
  for (int kind = 0; const Waveform& waveform : Waveforms{rectified, filament, ripple(1)}) {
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
  for (int kind = 0; const Waveform& waveform : Waveforms{ripple(0.3), ripple(1), ripple(2)}) {
    ++kind;
    // Below 50 Hz, the alias runs backwards.
    for (const double mains_hz : {50.5, 49.4, 50.9}) {
      SCOPED_TRACE(fmt::format("waveform {}, {} Hz", kind, mains_hz));
      const Machine lamp{waveform, mains_hz};
      expect_no_pulse(lamp.seen_at(100, 80), lamp.seen_at(100, 32, 2));
    }
  }
}

TEST(Artificial, NoiseOrAShadowDoesNotBringRippleToLife) {
  for (const double decay : {0.3, 1.0, 2.0}) {
    for (const double mains_hz : {50.6, 49.3}) {
      for (const auto& [noise, shadow] : {std::pair(8.0, 0.0), {2, 0.05}, {2, 0.1}}) {
        SCOPED_TRACE(fmt::format("{} at {} Hz, {} {}", decay, mains_hz, noise, shadow));
        const Machine lamp{.waveform = ripple(decay),
                           .hz = mains_hz,
                           .noise = noise,
                           .shadow = shadow,
                           .shadow_hz = 0.15};
        expect_no_pulse(lamp.seen_at(100, 80), lamp.seen_at(100, 32, 2));
      }
    }
  }
}

TEST(Artificial, HumWithASecondHarmonicIsNoPulseAtAnyPhase) {
  for (const double size : {0.3, 0.5}) {
    for (int eighths = 0; eighths < 8; ++eighths) {
      SCOPED_TRACE(fmt::format("{} at {}/8", size, eighths));
      const Machine hum{sim::hum({{2, size, eighths / 8.0}}), 51.2};
      expect_no_pulse(hum.seen_at(50, 80), hum.seen_at(25, 32, 2));
    }
  }
}

TEST(Artificial, NoisyRampsAreNoPulse) {
  for (int kind = 0;
       const Waveform& waveform : Waveforms{sawtooth, sim::triangle(0.15), sim::triangle(0.3)}) {
    ++kind;
    for (const double noise : {4, 8, 16}) {
      for (const double mains_hz : {50.5, 49.2}) {
        SCOPED_TRACE(fmt::format("waveform {}, {} Hz, noise {}", kind, mains_hz, noise));
        const Machine lamp{waveform, mains_hz, noise};
        expect_no_pulse(lamp.seen_at(100, 80), lamp.seen_at(100, 32, 2));
      }
    }
  }
}

/// Clipping, a filter or a second lamp can give any shape, a steady beat's among them.
/// It prints the threat model's table.
TEST(Artificial, FewRandomMachinesEnrolOrMatch) {
  struct Row {
    const char* name;
    double most_share;
    int machines = 0;
    int enrolled = 0;
    int matched = 0;
  };
  std::array<Row, 4> rows{
      {{"Plain", 0.01}, {"Clipped or two", 0.05}, {"Filtered", 0.08}, {"Two, filtered", 0.12}}};
  for (std::uint64_t seed = 5000; seed < 6200; ++seed) {
    const sim::RandomMachine machine(seed);
    const bool is_two = machine.second_lamp > 0 || machine.kind == sim::RandomMachine::kTwoLamps;
    const bool is_second_row = machine.band ? is_two : machine.is_reshaped();
    Row& row = rows[(machine.band ? 2 : 0) + (is_second_row ? 1 : 0)];
    const auto seen = [&](double seconds, std::uint64_t noise) {
      return machine.seen_at(machine.rate_hz, seconds, noise);
    };
    ++row.machines;
    row.enrolled += enrols_either_way_up("default", seen(180, seed)) ? 1 : 0;
    row.matched += accepts("default", seen(31, seed), seen(31, seed + 99'999)) ? 1 : 0;
  }
  int enrolled = 0;
  for (const Row& row : rows) {
    enrolled += row.enrolled;
    fmt::print("{}: {} of {} enrol, {} match\n", row.name, row.enrolled, row.machines, row.matched);
    EXPECT_LT(std::max(row.enrolled, row.matched), row.most_share * row.machines) << row.name;
  }
  EXPECT_LT(enrolled, 0.04 * 1200);
}

TEST(Artificial, ALampThatIsAliasedBelowAHeartsRateIsNotUsable) {
  for (const double mains_hz : {49.8, 50.2}) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      const auto seen = survey(Machine{rectified, mains_hz}.seen_at(25, 100, seed));
      EXPECT_EQ(seen.usable_s(), 0) << mains_hz << " " << seed;
    }
  }
}

Machine filtered_lamp(double mains_hz) {
  return {.hz = mains_hz, .noise = 3, .band = signal::Band{0.5, 8}};
}

/// It passes liveness, and only the trained gate knows it.
TEST(Artificial, ALampBehindASensorsFilterIsNotUsableAndNotWorn) {
  for (const double mains_hz : {50.45, 50.6, 50.72}) {
    SCOPED_TRACE(mains_hz);
    const Recording lamp = filtered_lamp(mains_hz).seen_at(100, 120);
    EXPECT_EQ(survey(lamp).usable_s(), 0);
    const session::Event last = test::follow(lamp).back();
    EXPECT_EQ(last.reason, session::Reason::not_worn);
    EXPECT_LT(last.time_s, 45);
  }
}

TEST(Artificial, HolesDoNotMakeSuchALampUsable) {
  Recording lamp = filtered_lamp(50.6).seen_at(100, 120);
  std::erase_if(lamp.frames, [](const Frame& frame) { return std::fmod(frame.time_s, 8.6) > 7.6; });
  EXPECT_EQ(survey(lamp).usable_s(), 0);
}

/// The heart has gone from all 8 s of the last two windows of the enrolment.
TEST(Artificial, ALampEnrolsOnNoCreditFromAnEarlierHeart) {
  sim::SensorSpec band = sim::band();
  band.rate_hz = 100;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Recording worn = sim::record(sim::Person(seed), band, 14);
    std::vector<double> pulse;
    pulse.reserve(worn.frames.size());
    for (const Frame& frame : worn.frames) pulse.push_back(frame.pulse[0]);
    signal::standardise(pulse);
    Recording both = filtered_lamp(50.4 + 0.01 * static_cast<double>(seed)).seen_at(100, 90, seed);
    for (std::size_t i = 0; i < pulse.size(); ++i) both.frames[i].pulse[0] = 25 * pulse[i];
    EXPECT_FALSE(follow("default", both, band.polarity == Polarity::down).enrolled_s) << seed;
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
  for (const Waveform& waveform : Waveforms{rectified, ripple(1), sim::hum({{2, 0.3}})}) {
    std::vector<double> values;
    for (const Frame& frame : Machine{waveform, 51}.seen_at(50, 8).frames)
      values.push_back(frame.pulse[0]);
    EXPECT_EQ(signal::PulseCheck(50, 8).judge(values).strength, 0);
  }
}

TEST(Artificial, ALampThatReplacesAPulseIsNeverTheWearer) {
  constexpr double kSwapS = 90;
  for (const std::string method : {"default", "paper"}) {
    for (const Waveform& waveform : Waveforms{rectified, filament, sawtooth}) {
      // The wearer whom it resembles most: steady, rounded and at its own rate.
      Recording recording = paced(72, true, 100, kSwapS);
      for (Frame frame : Machine{waveform, 50.6}.seen_at(100, 90).frames) {
        frame.time_s += kSwapS;
        recording.frames.push_back(frame);
      }
      const Followed followed = follow(method, recording);
      EXPECT_TRUE(followed.enrolled_s) << method;
      // The wearer's last beats stay in the window for 8 s, and in its liveness for 4 s more.
      EXPECT_LT(followed.last_recognised_s, kSwapS + 12) << method;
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

TEST(Artificial, PacedHeartsEnrolOnEverySimulatedWearable) {
  // These two have the steepest upstrokes of the first forty.
  const std::array<std::uint64_t, 3> seeds{13, 39, 1};
  std::size_t turn = 0;
  for (const sim::SensorSpec& sensor : sim::presets()) {
    if (sensor.optics == sim::Optics::camera_pulse) continue;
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

TEST(ArtificialOnRealData, RealPulsesAreAlive) {
  REQUIRE_SHARED("data/cinc2015");
  signal::PulseCheck check(32, 8);
  // Paced and steady hearts on fingers, then wrists on an E4 and on a Galaxy Watch.
  for (const auto& [set, most_refused] :
       {std::pair("cinc2015", 0.015), {"wrist-train", 0.002}, {"cogwear", 0.005}}) {
    double pulses = 0;
    double refused = 0;
    for (const io::GuardRow& row :
         io::read_guard_manifest(test::shared(fmt::format("data/{}/guard.csv", set)))) {
      const eval::Track track(*eval::open_input(row.file.path, row.file.options));
      track.for_each_stretch({}, 32, [&](double, signal::Values values) {
        for (std::size_t end = 256; end <= values.size(); end += 1024) {
          const signal::Values window = values.first(end).last(256);
          if (!check.judge(window, 0).plausible()) continue;
          ++pulses;
          refused += check.liveness(window) < signal::Liveness::kAlive ? 1 : 0;
        }
      });
    }
    EXPECT_LT(refused / pulses, most_refused) << set;
  }
}

}  // namespace
}  // namespace samepulse

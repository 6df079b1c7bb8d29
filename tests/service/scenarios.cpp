#include "service/scenarios.hpp"

#include <numbers>

#include "io/open_recording.hpp"
#include "service/world.hpp"
#include "support/signals.hpp"

namespace samepulse::service_test {
namespace {

using Make = std::function<io::Recording()>;
using sim::Person;

constexpr double kStartS = Scenario::kStartS;

/// Times count from the scenario's start.
Make band(int person, double length_s, std::optional<sim::HandOver> hand_over = {}) {
  if (hand_over) hand_over->at_s += kStartS;
  return [=] { return sim::record(Person(person), sim::band(), kStartS + length_s, hand_over); };
}

/// A band with all channels, which is 10 s off the wrist.
Make taken_off(const Person& to) {
  return [=] {
    sim::SensorSpec sensor = sim::band();
    sensor.others = {.motion = true, .conductance = true, .temperature = true};
    return sim::record(Person(kOwner), sensor, kStartS + 130,
                       {{.to = to, .at_s = kStartS + 60, .handled_s = 10}});
  };
}

Make changed(const Make& make, double from_s, double to_s,
             const std::function<double(double time_s, sim::Draws&)>& value) {
  return [=] {
    io::Recording recording = make();
    sim::Draws draws(1, 0);
    for (Frame& frame : recording.frames) {
      const double time_s = frame.time_s - kStartS;
      if (time_s >= from_s && time_s < to_s) frame.pulse[0] = value(time_s, draws);
    }
    return recording;
  };
}

Make moved(const Make& make, double by_s) {
  return [=] {
    io::Recording recording = make();
    for (Frame& frame : recording.frames) frame.time_s += by_s;
    return recording;
  };
}

Make real(const std::string& name, double from_s, double length_s) {
  const auto read = [=] {
    io::Recording recording = io::read_all(*io::open_recording(test::shared(name)));
    std::erase_if(recording.frames,
                  [=](const Frame& frame) { return frame.time_s > from_s + length_s; });
    return recording;
  };
  return moved(read, kStartS - from_s);
}

double one_count_of_noise(double /*time_s*/, sim::Draws& draws) {
  return 512 + std::floor(2 * draws.uniform());
}

io::Recording lamp() {
  sim::Draws draws(1, 0);
  return test::sampled(100, kStartS + 60, [&](double time_s) {
    return 2000 + 100 * std::abs(std::sin(2 * std::numbers::pi * 50.5 * time_s)) +
           2 * draws.normal();
  });
}

Story operator+(Story first, const Story& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::vector<Scenario> scenarios() {
  const Story enrolled{"enrolling: opened", "trusted: enrolled"};
  const Story unworn{"enrolling: opened", "locked: not_worn"};
  const Story matched{"accept: same_pulse", "enrolling: matched", "trusted: enrolled"};
  const Story caught{"doubt: suspected", "locked: stranger"};
  const Person stranger(kStranger);
  const auto flat = [](double, sim::Draws&) { return 7.0; };
  constexpr auto kTable = "data/take-offs/off7.hea";
  constexpr auto kTakeOff = "data/take-offs/off5.hea";
  constexpr auto kFinger = "data/finger-young/y29.cap";
  constexpr auto kWrist = "data/wrist-train/S02.hea";
  return {
      {"TheOwnerKeepsItOn", false, band(kOwner, 90), enrolled},
      {"ASwap", false, band(kOwner, 200, {{stranger, 90}}), enrolled + caught},
      {"AHoleAndThenTheOwner", false, band(kOwner, 100, {{Person(kOwner), 60, 3}}),
       enrolled + Story{"doubt: hole", "trusted: recognised"}},
      {"AHoleAndThenAStranger", false, band(kOwner, 110, {{stranger, 60, 3}}),
       enrolled + Story{"doubt: hole", "locked: stranger"}},
      {"ATakeOffAndThenTheOwner", false, taken_off(Person(kOwner)),
       enrolled + Story{"doubt: off_skin", "trusted: recognised"}},
      {"ATakeOffAndThenAStranger", false, taken_off(stranger),
       enrolled + Story{"doubt: off_skin", "locked: stranger"}},
      {"ARealTakeOff", false, real(kTakeOff, 400, 240),
       enrolled + Story{"doubt: off_skin", "locked: no_signal"}, kTakeOff},
      {"AHoleWhileEnrolling",
       false,
       band(kOwner, 60, {{stranger, 12, 5}}),
       {"enrolling: opened", "locked: hole_while_enrolling"}},
      {"AFlatLine", false, changed(band(kOwner, 80), 60, 80, flat),
       enrolled + Story{"doubt: hole", "locked: no_signal"}},
      {"UnwornUntilAStrangerComes", false,
       changed(band(kStranger, 180), 0, 120, one_count_of_noise), unworn},
      {"UnderALamp", false, lamp, unworn},
      {"ARealBandOnATable", false, real(kTable, 605, 90), unworn, kTable},
      {"ARealFinger", false, real(kFinger, 0, 90), enrolled, kFinger},
      {"ARealWrist", false, real(kWrist, 0, 120), enrolled, kWrist},

      {"AMatchAndThenASwap", true, band(kOwner, 200, {{stranger, 90}}), matched + caught},
      {"AMatchWithAStranger", true, band(kStranger, 60), {"reject: different_pulse"}},
      {"AMatchAfterAHole", true, band(kOwner, 60, {{Person(kOwner), 3, 1}}), matched},
      {"AMatchAcrossAHandOver",
       true,
       band(kOwner, 60, {{stranger, 5.6, 1}}),
       {"reject: different_pulse"}},
      {"AMatchWithAnUnwornSensor",
       true,
       changed(band(kOwner, 60), -kStartS, 60, flat),
       {"retry: no_wearable_pulse"}},
      {"AMatchWithALamp", true, lamp, {"retry: no_wearable_pulse"}},
  };
}

}  // namespace samepulse::service_test

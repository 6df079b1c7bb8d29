#pragma once

#include "io/request.hpp"
#include "sim/simulator.hpp"

namespace samepulse::jobs {

/// One simulated person and sensor, as a user describes them.
struct Simulation {
  static constexpr double kUsualDurationS = 300;

  std::size_t seed = 1;
  std::size_t session = 1;
  std::optional<double> heart_rate_bpm;
  bool irregular = false;

  sim::SensorSpec sensor = sim::ring();
  std::size_t sensor_seed = 0;
  std::optional<double> rate_hz;
  std::optional<Polarity> polarity;
  std::optional<double> lag_s;
  std::optional<double> noise;
  std::optional<double> motion;
  OtherChannels others;
  std::optional<double> gain_step_s;
  std::optional<double> gain;
  std::optional<double> pause_s;
  std::optional<double> between_pauses_s;
  std::optional<double> first_pause_s;

  std::optional<double> duration_s;
  std::optional<double> hand_over_s;
  std::optional<double> next_seed;
  bool taken_off = false;
  std::optional<double> hole_s;
  std::optional<double> handled_s;
  std::optional<double> room_light;

  [[nodiscard]] bool needs_a_wearable() const {
    return others.any() || gain_step_s || pause_s || handled_s;
  }

  /// These three throw `io::InputError`. The first is for settings that don't go together.
  void check() const;
  void check_fits_in_memory(double length_s) const;
  [[nodiscard]] std::unique_ptr<io::Source> open(double length_s) const;

  [[nodiscard]] sim::Person person(std::uint64_t who, std::uint64_t day) const;
  [[nodiscard]] sim::SensorSpec sensor_spec() const;
  /// "ring, seed 1, session 1"
  [[nodiscard]] std::string description() const;
};

std::vector<std::pair<std::string, sim::SensorSpec>> sensor_words();

void add_simulation_flags(auto& form, Simulation& settings) {
  constexpr double kLongestS = 86'400;
  constexpr std::size_t kHighestSeed = 4'294'967'295;
  const std::vector<std::pair<std::string, Polarity>> polarities{{"up", Polarity::up},
                                                                 {"down", Polarity::down}};
  form.number("--duration", settings.duration_s, {1, kLongestS},
              "In seconds. Default: 300, 30 for a video, or endless with --live");

  form.count("--seed,--person", settings.seed, {0, kHighestSeed},
             "Who it is. Sensors with one seed and session feel the same heartbeats");
  form.count("--session", settings.session, {1, 1000}, "Another number is another day");
  form.number("--heart-rate", settings.heart_rate_bpm, {30, 220},
              "In beats a minute. Default: the person's own");
  form.flag("--irregular", settings.irregular, "Beats at random, as in atrial fibrillation");

  form.choice("--sensor", settings.sensor, sensor_words(),
              "The preset that the next five flags change. Default: ring");
  form.number("--rate", settings.rate_hz, {io::kMinRateHz, 2000}, "Samples a second");
  form.choice("--polarity", settings.polarity, polarities, "Which way the systolic peaks point");
  form.number("--lag", settings.lag_s, {0, 10}, "Seconds from the heart to the sensor's output");
  form.number("--noise", settings.noise, {0, 10}, "White noise, as a share of the pulse's height");
  form.number("--motion", settings.motion, {0, 1}, "The share of the time that motion spoils");
  form.count("--sensor-seed", settings.sensor_seed, {0, kHighestSeed},
             "Gives a second sensor of one kind its own noise");
  form.flag("--with-motion", settings.others.motion, "Add an accelerometer's three axes");
  form.flag("--with-conductance", settings.others.conductance, "Add the skin's conductance");
  form.flag("--with-temperature", settings.others.temperature, "Add the skin's temperature");
  form.flag("--with-on-skin", settings.others.on_skin, "Add the device's own flag of contact");
  form.number("--gain-step", settings.gain_step_s, {0, kLongestS},
              "The time in seconds at which the sensor changes its gain");
  form.number("--gain", settings.gain, {0.01, 100}, "The factor of that change. Default: 2");
  form.number("--pause", settings.pause_s, {0.1, kLongestS},
              "Seconds for which the light goes off, again and again");
  form.number("--between-pauses", settings.between_pauses_s, {0.1, kLongestS},
              "Seconds for which it is on in between. Default: as long");
  form.number("--first-pause", settings.first_pause_s, {0, kLongestS},
              "The time in seconds of the first pause. Default: 90");

  form.number("--hand-over", settings.hand_over_s, {0, kLongestS},
              "The time in seconds at which the sensor leaves its wearer");
  form.number("--to", settings.next_seed, {0, kHighestSeed},
              "The next wearer's seed. Default: one more than --seed");
  form.flag("--taken-off", settings.taken_off, "Nobody wears it after the hand-over");
  form.number("--hole", settings.hole_s, {0, kLongestS},
              "Seconds with no samples at the hand-over. Default: none");
  form.number("--handled", settings.handled_s, {1, kLongestS},
              "It is really taken off, and spends this many seconds in someone's hands");
  form.number("--room-light", settings.room_light, {0, 100},
              "The flicker that it then sees, as a share of the pulse's height. Default: 1");
}

}  // namespace samepulse::jobs

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "cli/commands.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "io/request.hpp"
#include "io/words.hpp"
#include "sim/data_set.hpp"
#include "sim/face.hpp"
#include "sim/simulator.hpp"

namespace samepulse::cli {
namespace {

constexpr double kUsualDurationS = 300;
/// Time enough to enrol.
constexpr double kUsualFirstPauseS = 90;
constexpr double kLongestS = 86'400;
constexpr std::size_t kHighestSeed = 4'294'967'295;
/// A file is held in memory until it is whole.
constexpr double kMostFileRows = 20e6;
constexpr double kUsualVideoS = 30;
constexpr double kLongestVideoS = 120;

struct SimulateArguments {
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

  std::optional<std::string> output;
  bool live = false;
  std::optional<std::string> data_set;
  sim::DataSetSpec set;

  [[nodiscard]] bool needs_a_wearable() const {
    return others.any() || gain_step_s || pause_s || handled_s;
  }
};

void require(bool condition, const char* otherwise) {
  if (!condition) throw io::InputError(otherwise);
}

void check_usage(const SimulateArguments& a) {
  require(a.output.has_value() + a.live + a.data_set.has_value() <= 1,
          "give only one of --output, --live and --data-set");
  require(a.hand_over_s || !(a.next_seed || a.taken_off || a.hole_s),
          "--to, --taken-off and --hole need --hand-over");
  require(a.hand_over_s || !a.handled_s, "--handled needs --hand-over");
  require(!a.room_light || (a.handled_s && a.taken_off),
          "--room-light needs --handled and --taken-off");
  require(a.gain_step_s || !a.gain, "--gain needs --gain-step");
  require(a.pause_s || !(a.between_pauses_s || a.first_pause_s),
          "--between-pauses and --first-pause need --pause");
  require(a.sensor.optics == sim::Optics::photodiode || !a.needs_a_wearable(),
          "a camera takes neither --with-... flags, --gain-step, --pause nor --handled");
  require(!(a.next_seed && a.taken_off), "give only one of --to and --taken-off");
  require(
      !a.next_seed || *a.next_seed == static_cast<double>(static_cast<std::size_t>(*a.next_seed)),
      "--to takes a seed, which is a whole number");
  require(!a.data_set || (!a.hand_over_s && a.session == 1),
          "a data set takes neither --hand-over nor --session");
  const sim::DataSetSpec usual;
  require(a.data_set || (a.set.people == usual.people && a.set.sessions == usual.sessions &&
                         a.set.token.name == usual.token.name),
          "--people, --sessions and --token need --data-set");
  require(a.sensor.optics == sim::Optics::photodiode || !a.polarity,
          "a camera's polarity can't be set");
}

sim::Person person_of(const SimulateArguments& arguments, std::uint64_t seed,
                      std::uint64_t session) {
  sim::Person person(seed, session);
  person.rhythm.rate_bpm = arguments.heart_rate_bpm.value_or(person.rhythm.rate_bpm);
  person.rhythm.irregular = arguments.irregular;
  return person;
}

sim::SensorSpec sensor_of(const SimulateArguments& arguments) {
  sim::SensorSpec sensor = arguments.sensor;
  sensor.seed = arguments.sensor_seed;
  sensor.rate_hz = arguments.rate_hz.value_or(sensor.rate_hz);
  sensor.polarity = arguments.polarity.value_or(sensor.polarity);
  sensor.lag_s = arguments.lag_s.value_or(sensor.lag_s);
  sensor.noise = arguments.noise.value_or(sensor.noise);
  sensor.motion = arguments.motion.value_or(sensor.motion);
  sensor.others = arguments.others;
  if (arguments.gain_step_s)
    sensor.gain_step = {*arguments.gain_step_s, arguments.gain.value_or(2)};
  if (const auto pause_s = arguments.pause_s) {
    sensor.pauses = {arguments.first_pause_s.value_or(kUsualFirstPauseS), *pause_s,
                     arguments.between_pauses_s.value_or(*pause_s)};
  }
  return sensor;
}

void write_data_set(const SimulateArguments& arguments, double duration_s) {
  sim::DataSetSpec spec = arguments.set;
  spec.first_seed = arguments.seed;
  spec.duration_s = duration_s;
  spec.wearable = sensor_of(arguments);
  spec.person = [&](std::uint64_t seed, std::uint64_t session) {
    return person_of(arguments, seed, session);
  };
  terminal::ProgressBar bar;
  sim::write_data_set(*arguments.data_set, spec, [&](std::size_t done, std::size_t total) {
    bar.show("Simulating", done, total);
  });
}

void write_video(const SimulateArguments& a) {
  require(a.sensor.name == sim::ring().name || a.sensor.name == sim::camera().name,
          "a .y4m file holds a video of the face: leave out --sensor");
  require(!(a.rate_hz || a.polarity || a.lag_s || a.noise || a.motion || a.hand_over_s) &&
              a.sensor_seed == 0 && !a.needs_a_wearable(),
          "a video takes no flags that change a sensor or hand it over");
  const double duration_s = a.duration_s.value_or(kUsualVideoS);
  require(duration_s <= kLongestVideoS, "a video lasts at most 120 s: lower --duration");
  terminal::ProgressBar bar;
  const auto show = [&](std::size_t done, std::size_t total) { bar.show("Drawing", done, total); };
  io::write_file(*a.output, sim::face_video(person_of(a, a.seed, a.session), duration_s, show));
}

void print_rows(io::Source& source, const std::string& description, bool paced) {
  terminal::print_result(sim::text_head(source.info(), description));
  const auto start = std::chrono::steady_clock::now();
  while (const auto frame = source.next()) {
    if (paced) {
      std::this_thread::sleep_until(start + std::chrono::duration<double>(frame->time_s));
    }
    terminal::print_result(sim::text_row(source.info(), *frame));
  }
}

terminal::Exit simulate(const SimulateArguments& arguments) {
  check_usage(arguments);
  if (arguments.output && io::lower(*arguments.output).ends_with(".y4m")) {
    write_video(arguments);
    return terminal::Exit::ok;
  }
  const sim::SensorSpec sensor = sensor_of(arguments);
  const double duration_s =
      arguments.duration_s.value_or(arguments.live ? HUGE_VAL : kUsualDurationS);
  require(!(arguments.output || arguments.data_set) || duration_s * sensor.rate_hz <= kMostFileRows,
          "a file holds at most 20 million rows: lower --duration or --rate");
  if (arguments.data_set) {
    write_data_set(arguments, duration_s);
    return terminal::Exit::ok;
  }

  std::string description =
      fmt::format("{}, seed {}, session {}", sensor.name, arguments.seed, arguments.session);
  std::optional<sim::HandOver> hand_over;
  if (arguments.hand_over_s) {
    require(*arguments.hand_over_s < duration_s, "--hand-over must come before --duration ends");
    hand_over = {.to = {}, .at_s = *arguments.hand_over_s, .hole_s = arguments.hole_s.value_or(0)};
    hand_over->handled_s = arguments.handled_s.value_or(0);
    hand_over->room_light = arguments.room_light.value_or(hand_over->room_light);
    const auto seed =
        arguments.next_seed ? static_cast<std::size_t>(*arguments.next_seed) : arguments.seed + 1;
    if (!arguments.taken_off) hand_over->to = person_of(arguments, seed, arguments.session);
    description += fmt::format(", {} at {} s",
                               arguments.taken_off ? "taken off" : fmt::format("to seed {}", seed),
                               hand_over->at_s);
  }
  const auto source = sim::open_sensor(person_of(arguments, arguments.seed, arguments.session),
                                       sensor, duration_s, hand_over);
  if (arguments.output && arguments.output != "-") {
    io::write_file(*arguments.output, sim::to_text(*source, description));
  } else {
    print_rows(*source, description, arguments.live);
  }
  return terminal::Exit::ok;
}

}  // namespace

void add_simulate(terminal::Command program) {
  const auto arguments = std::make_shared<SimulateArguments>();
  SimulateArguments& a = *arguments;
  std::vector<std::pair<std::string, sim::SensorSpec>> presets;
  for (const sim::SensorSpec& preset : sim::presets()) presets.emplace_back(preset.name, preset);
  const std::vector<std::pair<std::string, Polarity>> polarities{{"up", Polarity::up},
                                                                 {"down", Polarity::down}};

  terminal::Command command = program.subcommand(
      "simulate", "Simulate people and sensors, as a file, a live stream or a data set");
  command.text("-o,--output", a.output,
               "The CSV file to write, or a .y4m video of the face. Default: standard output");
  command.flag("--live", a.live, "Write to standard output at the pace of the clock");
  command.number("--duration", a.duration_s, {1, kLongestS},
                 "In seconds. Default: 300, 30 for a video, or endless with --live");

  command.count("--seed,--person", a.seed, {0, kHighestSeed},
                "Who it is. Sensors with one seed and session feel the same heartbeats");
  command.count("--session", a.session, {1, 1000}, "Another number is another day");
  command.number("--heart-rate", a.heart_rate_bpm, {30, 220},
                 "In beats a minute. Default: the person's own");
  command.flag("--irregular", a.irregular, "Beats at random, as in atrial fibrillation");

  command.choice("--sensor", a.sensor, presets,
                 "The preset that the next five flags change. Default: ring");
  command.number("--rate", a.rate_hz, {io::kMinRateHz, 2000}, "Samples a second");
  command.choice("--polarity", a.polarity, polarities, "Which way the systolic peaks point");
  command.number("--lag", a.lag_s, {0, 10}, "Seconds from the heart to the sensor's output");
  command.number("--noise", a.noise, {0, 10}, "White noise, as a share of the pulse's height");
  command.number("--motion", a.motion, {0, 1}, "The share of the time that motion spoils");
  command.count("--sensor-seed", a.sensor_seed, {0, kHighestSeed},
                "Gives a second sensor of one kind its own noise");
  command.flag("--with-motion", a.others.motion, "Add an accelerometer's three axes");
  command.flag("--with-conductance", a.others.conductance, "Add the skin's conductance");
  command.flag("--with-temperature", a.others.temperature, "Add the skin's temperature");
  command.flag("--with-on-skin", a.others.on_skin, "Add the device's own flag of contact");
  command.number("--gain-step", a.gain_step_s, {0, kLongestS},
                 "The time in seconds at which the sensor changes its gain");
  command.number("--gain", a.gain, {0.01, 100}, "The factor of that change. Default: 2");
  command.number("--pause", a.pause_s, {0.1, kLongestS},
                 "Seconds for which the light goes off, again and again");
  command.number("--between-pauses", a.between_pauses_s, {0.1, kLongestS},
                 "Seconds for which it is on in between. Default: as long");
  command.number("--first-pause", a.first_pause_s, {0, kLongestS},
                 "The time in seconds of the first pause. Default: 90");

  command.number("--hand-over", a.hand_over_s, {0, kLongestS},
                 "The time in seconds at which the sensor leaves its wearer");
  command.number("--to", a.next_seed, {0, kHighestSeed},
                 "The next wearer's seed. Default: one more than --seed");
  command.flag("--taken-off", a.taken_off, "Nobody wears it after the hand-over");
  command.number("--hole", a.hole_s, {0, kLongestS},
                 "Seconds with no samples at the hand-over. Default: none");
  command.number("--handled", a.handled_s, {1, kLongestS},
                 "It is really taken off, and spends this many seconds in someone's hands");
  command.number("--room-light", a.room_light, {0, 100},
                 "The flicker that it then sees, as a share of the pulse's height. Default: 1");

  command.text("--data-set", a.data_set,
               "A new folder to fill with recordings, guard.csv and match.csv");
  command.count("--people", a.set.people, {1, 1000}, "People in the data set");
  command.count("--sessions", a.set.sessions, {1, 100}, "Sessions for each of them");
  command.choice("--token", a.set.token, presets,
                 "The data set's second sensor. Default: camera-pulse");
  command.runs([arguments] { return simulate(*arguments); });
}

}  // namespace samepulse::cli

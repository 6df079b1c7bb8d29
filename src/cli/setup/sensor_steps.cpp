#include "cli/setup/sensor_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "eval/survey.hpp"

namespace samepulse::cli::setup {
namespace {

using platform::FoundSensor;
using terminal::print_message;

constexpr double kLongestSilenceS = kLongestBatchS + 2;
/// Four seconds on a line of 64 characters.
constexpr double kColumnsHz = 16;
constexpr std::size_t kColumns = 64;
constexpr double kRedrawEveryS = 0.5;

std::string describe(const FoundSensor& sensor) {
  return fmt::format("{}  {}{}", sensor.argument, sensor.name.empty() ? "" : sensor.name + ": ",
                     sensor.detail);
}

std::string last_beats(const eval::Track& track, signal::ChannelChoice choice) {
  constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<double> wave;
  track.for_each_stretch(choice, kColumnsHz, [&wave](double /*from_s*/, signal::Values values) {
    wave.assign(values.end() - std::ssize(values.last(std::min(values.size(), kColumns))),
                values.end());
  });
  if (wave.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(wave);
  std::string line;
  for (const double value : wave) {
    const double height = (value - lowest) / (highest - lowest);
    line += kBars.at(height > 0 ? static_cast<std::size_t>(std::lround(height * 7)) : 0);
  }
  return line;
}

/// Gives the heart rate, if there is a pulse.
std::optional<double> listen(const GuardOptions& options, double listen_s) {
  platform::SerialOptions serial = options.serial;
  serial.longest_silence_s = kLongestSilenceS + options.read.longest_pause_s;
  const auto source = platform::open_sensor(*options.sensor, options.read, serial);
  const bool redraws = ::isatty(STDERR_FILENO) == 1;
  eval::Track track(source->info());
  for (double drawn_s = 0; track.duration_s() < listen_s;) {
    const auto frame = source->next();
    if (!frame) throw io::InputError(*options.sensor + ": its samples stopped");
    track.append(*frame);
    if (!redraws || track.duration_s() < drawn_s + kRedrawEveryS) continue;
    drawn_s = track.duration_s();
    io::write_all(STDERR_FILENO, "\r  " + last_beats(track, eval::survey(track).choice) + "\x1b[K");
  }
  const eval::Survey survey = eval::survey(track);
  const auto rate_bpm = survey.heart_rate_bpm(survey.whole);
  print_message(fmt::format("{}  {}  {}", redraws ? "\r" : "", last_beats(track, survey.choice),
                            rate_bpm ? fmt::format("{:.0f} bpm", *rate_bpm) : "no pulse"));
  return rate_bpm;
}

}  // namespace

FoundSensor choose_sensor(const Policy& policy, const Dialogue& dialogue) {
  print_message("Looking for sensors. Turn yours on, and put it on.");
  const platform::FoundSensors found = platform::find_sensors();
  std::vector<FoundSensor> usable;
  for (FoundSensor sensor : found.sensors) {
    if (sensor.kind == FoundSensor::Kind::unknown) continue;
    const bool allowed = policy.allows_sensor(sensor.argument);
    if (!allowed) sensor.detail = "not allowed by " + policy.file().string();
    const bool fits = allowed && sensor.usable;
    if (fits) usable.push_back(sensor);
    print_message(
        fmt::format("{:>3}  {}", fits ? std::to_string(usable.size()) : "-", describe(sensor)));
  }
  if (found.bluetooth_trouble) print_message("Bluetooth: " + *found.bluetooth_trouble);
  if (usable.empty()) throw Halt("no sensor that can be used is in reach");
  if (dialogue.unattended) {
    // One that was never bonded may be a neighbour's.
    const FoundSensor& first = usable.front();
    if (usable.size() == 1 && (first.bonded || first.kind == FoundSensor::Kind::port)) return first;
    throw Halt("name the sensor with --sensor");
  }
  while (true) {
    const std::string answer = Dialogue::ask("Which is yours? [1]");
    for (std::size_t i = 0; i < usable.size(); ++i) {
      if (answer == std::to_string(i + 1) || answer.empty()) return usable[i];
    }
  }
}

void show_pulse(const GuardOptions& options, double listen_s, const Dialogue& dialogue) {
  while (true) {
    print_message(fmt::format("Listening for {:.0f} s: keep still.", listen_s));
    std::string fault = fmt::format(
        "no pulse was found: wear the sensor snugly, and shade it from light. It must send its raw "
        "wave, and not a heart rate: `samepulse doctor {}` says more",
        *options.sensor);
    try {
      if (listen(options, listen_s)) return;
    } catch (const io::InputError& error) {
      fault = error.what();
    }
    if (dialogue.unattended) throw Halt(fault);
    print_message("samepulse: " + fault);
    if (!dialogue.agrees("Try again?")) throw Halt("a guard with no pulse would only lock you out");
  }
}

}  // namespace samepulse::cli::setup

#include "jobs/simulation.hpp"

#include <fmt/core.h>

#include "io/input_error.hpp"

namespace samepulse::jobs {
namespace {

/// Time enough to enrol.
constexpr double kUsualFirstPauseS = 90;
constexpr double kMostRows = 20e6;

void require(bool condition, const char* otherwise) {
  if (!condition) throw io::InputError(otherwise);
}

std::size_t next_wearer(const Simulation& simulation) {
  return simulation.next_seed ? static_cast<std::size_t>(*simulation.next_seed)
                              : simulation.seed + 1;
}

}  // namespace

void Simulation::check() const {
  require(hand_over_s || !(next_seed || taken_off || hole_s),
          "--to, --taken-off and --hole need --hand-over");
  require(hand_over_s || !handled_s, "--handled needs --hand-over");
  require(!room_light || (handled_s && taken_off), "--room-light needs --handled and --taken-off");
  require(gain_step_s || !gain, "--gain needs --gain-step");
  require(pause_s || !(between_pauses_s || first_pause_s),
          "--between-pauses and --first-pause need --pause");
  require(sensor.optics == sim::Optics::photodiode || !needs_a_wearable(),
          "a camera takes neither --with-... flags, --gain-step, --pause nor --handled");
  require(!(next_seed && taken_off), "give only one of --to and --taken-off");
  require(!next_seed || *next_seed == static_cast<double>(static_cast<std::size_t>(*next_seed)),
          "--to takes a seed, which is a whole number");
  require(sensor.optics == sim::Optics::photodiode || !polarity,
          "a camera's polarity can't be set");
}

void Simulation::check_fits_in_memory(double length_s) const {
  require(length_s * sensor_spec().rate_hz <= kMostRows,
          "a file holds at most 20 million rows: lower --duration or --rate");
}

sim::Person Simulation::person(std::uint64_t who, std::uint64_t day) const {
  sim::Person made(who, day);
  made.rhythm.rate_bpm = heart_rate_bpm.value_or(made.rhythm.rate_bpm);
  made.rhythm.irregular = irregular;
  return made;
}

sim::SensorSpec Simulation::sensor_spec() const {
  sim::SensorSpec spec = sensor;
  spec.seed = sensor_seed;
  spec.rate_hz = rate_hz.value_or(spec.rate_hz);
  spec.polarity = polarity.value_or(spec.polarity);
  spec.lag_s = lag_s.value_or(spec.lag_s);
  spec.noise = noise.value_or(spec.noise);
  spec.motion = motion.value_or(spec.motion);
  spec.others = others;
  if (gain_step_s) spec.gain_step = {*gain_step_s, gain.value_or(2)};
  if (pause_s) {
    spec.pauses = {first_pause_s.value_or(kUsualFirstPauseS), *pause_s,
                   between_pauses_s.value_or(*pause_s)};
  }
  return spec;
}

std::unique_ptr<io::Source> Simulation::open(double length_s) const {
  std::optional<sim::HandOver> hand_over;
  if (hand_over_s) {
    require(*hand_over_s < length_s, "--hand-over must come before --duration ends");
    hand_over = {.to = {}, .at_s = *hand_over_s, .hole_s = hole_s.value_or(0)};
    hand_over->handled_s = handled_s.value_or(0);
    hand_over->room_light = room_light.value_or(hand_over->room_light);
    if (!taken_off) hand_over->to = person(next_wearer(*this), session);
  }
  return sim::open_sensor(person(seed, session), sensor_spec(), length_s, hand_over);
}

std::string Simulation::description() const {
  std::string text = fmt::format("{}, seed {}, session {}", sensor.name, seed, session);
  if (!hand_over_s) return text;
  return fmt::format("{}, {} at {} s", text,
                     taken_off ? "taken off" : fmt::format("to seed {}", next_wearer(*this)),
                     *hand_over_s);
}

std::vector<std::pair<std::string, sim::SensorSpec>> sensor_words() {
  std::vector<std::pair<std::string, sim::SensorSpec>> words;
  for (const sim::SensorSpec& preset : sim::presets()) words.emplace_back(preset.name, preset);
  return words;
}

}  // namespace samepulse::jobs

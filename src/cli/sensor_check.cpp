#include "cli/sensor_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal/command_line.hpp"
#include "eval/inputs.hpp"
#include "eval/survey.hpp"
#include "io/input_error.hpp"
#include "io/words.hpp"

namespace samepulse::cli {
namespace {

using Result = Finding::Result;

/// Below this, the shape of a beat is coarser than the guard's own 32 Hz.
constexpr double kGoodRateHz = 24;
/// A match needs the clocks within about this.
constexpr double kGoodDelayS = 0.1;
constexpr double kLongestSilenceS = 5;
constexpr double kGoodUsableShare = 0.5;

bool names_bluetooth(const std::string& source) {
  std::error_code ignored;
  const bool address = source.size() == 17 && std::ranges::count(source, ':') == 5;
  return !std::filesystem::exists(source, ignored) &&
         (address || io::has_word(source, "ble bluetooth") ||
          io::lower(source).find("180d") != std::string::npos);
}

std::string ports_to_try() {
  std::error_code ignored;
  std::string ports;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/serial/by-id", ignored))
    ports += (ports.empty() ? ", such as " : " or ") + entry.path().string();
  return ports;
}

/// A heart rate that is printed over and over holds each value for most of a beat.
bool steps_like_a_heart_rate(const eval::Track& track) {
  double changes = 0;
  for (std::size_t i = 1; i < track.size(); ++i) {
    const double value = track.frame(i).pulse[0];
    if (value < 30 || value > 250) return false;
    changes += value == track.frame(i - 1).pulse[0] ? 0 : 1;
  }
  return changes > 0 && changes < 3 * track.duration_s();
}

Finding check_rate(const eval::Track& track, const eval::Survey& survey) {
  double span_s = track.duration_s();
  for (const auto& hole : survey.holes) span_s -= hole.to_s - hole.from_s;
  const double rate_hz = span_s > 0 ? static_cast<double>(track.size() - 1) / span_s : 0;
  const bool good = rate_hz >= kGoodRateHz;
  return {"rate", good ? Result::ok : Result::warning,
          fmt::format("{:.1f} Hz{}", rate_hz, good ? "" : ", which is coarse: 25 Hz is better")};
}

Finding check_timing(const eval::Track& track, const eval::Survey& survey, bool live) {
  if (!survey.holes.empty()) {
    return {"timing", Result::failed,
            fmt::format("holes of over {} s: {}. One while enrolling locks", kMaxBridgedGapS,
                        survey.holes.size())};
  }
  if (!live) return {"timing", Result::ok, "no holes"};
  std::vector<double> delays_s(track.size());
  for (std::size_t i = 0; i < track.size(); ++i) delays_s[i] = track.frame(i).delay_s;
  std::ranges::sort(delays_s);
  const double delay_s = delays_s[delays_s.size() * 95 / 100];
  const bool good = delay_s <= kGoodDelayS + 1 / track.info().rate_hz;
  return {"timing", good ? Result::ok : Result::warning,
          fmt::format("no holes; 95% of samples came within {:.0f} ms{}", 1000 * delay_s,
                      good ? "" : ", which is loose for a match")};
}

Finding check_pulse(const eval::Track& track, const eval::Survey& survey) {
  const auto rate_bpm = survey.heart_rate_bpm({track.start_s(), track.end_s()});
  if (!rate_bpm) {
    return {"pulse", Result::failed,
            steps_like_a_heart_rate(track)
                ? "this looks like a heart rate, which carries no waveform: send the raw values"
                : "none found: wear the sensor snugly, keep still, and shade it from light"};
  }
  const double share = std::min(1.0, survey.usable_s() / track.duration_s());
  return {"pulse", share >= kGoodUsableShare ? Result::ok : Result::warning,
          fmt::format("{:.0f} bpm in {}, clear for {:.0f}% of the time", *rate_bpm,
                      track.info().channels.at(survey.choice.channel), 100 * share)};
}

}  // namespace

Findings check_sensor(const SensorCheck& check) {
  if (!check.source) return {{"sensor", Result::skipped, "name its port" + ports_to_try()}};
  const std::string& name = *check.source;
  if (names_bluetooth(name)) {
    throw io::InputError(
        "the Bluetooth Heart Rate Service (180D) carries no waveform, and can't be used. Polar and "
        "Nordic UART sensors that send raw PPG connect through the page of `samepulse serve`");
  }
  const bool live = platform::is_serial_port(name);
  if (live)
    terminal::print_message(fmt::format("Listening for {:.0f} s: keep still.", check.listen_s));
  const auto source =
      live ? platform::open_serial_port(name, check.read, {check.serial.baud, kLongestSilenceS})
           : eval::open_input(name, check.read);
  eval::Track track(source->info());
  while (!live || track.duration_s() < check.listen_s) {
    const auto frame = source->next();
    if (!frame) break;
    track.append(*frame);
  }
  if (track.size() < 2 || (live && track.duration_s() < check.listen_s)) {
    throw io::InputError(
        fmt::format("{}: its samples stopped after {:.1f} s", name, track.duration_s()));
  }
  const eval::Survey survey = eval::survey(track);
  const auto trouble = source->trouble(-HUGE_VAL, HUGE_VAL);
  return {{"sensor", trouble ? Result::warning : Result::ok,
           track.info().format + (trouble ? "; " + *trouble : "")},
          check_rate(track, survey),
          check_timing(track, survey, live),
          check_pulse(track, survey)};
}

}  // namespace samepulse::cli

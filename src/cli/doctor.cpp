#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/json_line.hpp"
#include "core/guard/methods.hpp"
#include "core/signal/statistics.hpp"
#include "eval/inputs.hpp"
#include "eval/survey.hpp"
#include "io/input_error.hpp"
#include "io/out_of_memory.hpp"
#include "io/video/models.hpp"
#include "io/words.hpp"
#include "platform/command.hpp"
#include "platform/desktop/lock_now.hpp"
#include "platform/radio_source.hpp"
#include "platform/sensors.hpp"

namespace samepulse::cli {
namespace {

/// Below this, the shape of a beat is coarser than the guard's own 32 Hz.
constexpr double kGoodRateHz = 24;
/// A match needs the clocks within about this.
constexpr double kGoodDelayS = 0.1;
constexpr double kLongestSilenceS = kLongestBatchS + 2;
constexpr double kGoodUsableShare = 0.5;

/// One line of `doctor`'s report.
struct Finding {
  enum class Result { ok, warning, failed, skipped };

  std::string check;
  Result result;
  std::string detail;
};
using Result = Finding::Result;
using Findings = std::vector<Finding>;

struct SensorCheck {
  std::optional<std::string> source;
  io::ReadOptions read;
  platform::SerialOptions serial;
  double listen_s = 20;
};

struct DoctorArguments {
  SensorCheck sensor;
  MethodChoice choice;
  ActionFlags actions;
  bool json = false;
};

/// What a Bluetooth sensor told beside its frames.
struct RadioLog {
  std::vector<double> strengths_dbm;
  std::size_t losses = 0;
  std::vector<std::string> notes;

  [[nodiscard]] platform::RadioSource::Listener listener() {
    return {[this](const session::LinkReport& report) {
              report.lost ? void(++losses) : strengths_dbm.push_back(report.strength_dbm);
            },
            [this](const std::string& note) { notes.push_back(note); }};
  }
};

/// Whether it is meant as a Bluetooth sensor, but is no address.
bool misnames_bluetooth(const std::string& source) {
  std::error_code ignored;
  return !platform::is_bluetooth_address(source) && !std::filesystem::exists(source, ignored) &&
         (io::has_word(source, "ble bluetooth") ||
          io::lower(source).find("180d") != std::string::npos);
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

double signal_s(const eval::Track& track, const eval::Survey& survey) {
  double span_s = track.duration_s();
  for (const auto& hole : survey.holes) span_s -= hole.to_s - hole.from_s;
  return span_s;
}

/// One value of each frame, less those that are missing.
std::vector<double> samples_of(const eval::Track& track,
                               const std::function<double(const Frame&)>& value_of) {
  std::vector<double> samples;
  for (std::size_t i = 0; i < track.size(); ++i) {
    if (const double value = value_of(track.frame(i)); !std::isnan(value)) samples.push_back(value);
  }
  return samples;
}

Finding check_rate(const eval::Track& track, const eval::Survey& survey) {
  const auto pulse = [&](const Frame& frame) { return frame.pulse[survey.choice.channel]; };
  const auto steps = static_cast<double>(samples_of(track, pulse).size()) - 1;
  const double span_s = signal_s(track, survey);
  const double rate_hz = span_s > 0 && steps > 0 ? steps / span_s : 0;
  const bool good = rate_hz >= kGoodRateHz;
  return {"rate", good ? Result::ok : Result::warning,
          fmt::format("{:.1f} Hz{}", rate_hz, good ? "" : ", which is coarse: 25 Hz is better")};
}

enum class Medium { recording, port, radio };

/// A radio's packets are long, so only the last sample of each shows how late the link is.
double usual_delay_s(const eval::Track& track, Medium medium) {
  std::vector<double> delays_s;
  for (std::size_t i = 0; i < track.size(); ++i) {
    const double delay_s = track.frame(i).delay_s;
    const bool ends_packet = i + 1 < track.size() && track.frame(i + 1).delay_s >= delay_s;
    if (medium == Medium::port || ends_packet) delays_s.push_back(delay_s);
  }
  std::ranges::sort(delays_s);
  return delays_s.empty() ? 0 : delays_s[delays_s.size() * 95 / 100];
}

Finding check_timing(const eval::Track& track, const eval::Survey& survey, Medium medium) {
  const double pause_s = track.info().others.any() ? track.info().longest_pause_s : 0;
  const auto holes = std::ranges::count_if(survey.holes, [pause_s](const eval::TimeSpan& hole) {
    return pause_s == 0 || hole.to_s - hole.from_s > pause_s + kMaxBridgedGapS;
  });
  if (holes > 0) {
    // A radio loses a packet now and then, which costs no session.
    const bool are_dropouts =
        medium == Medium::radio && std::ranges::all_of(survey.holes, [](const auto& hole) {
          return hole.to_s - hole.from_s <= session::kLongestDropoutS;
        });
    return {"timing", are_dropouts ? Result::warning : Result::failed,
            fmt::format("holes of over {} s: {}", std::max(pause_s, kMaxBridgedGapS), holes)};
  }
  if (medium == Medium::recording) return {"timing", Result::ok, "no holes"};
  const double delay_s = usual_delay_s(track, medium);
  const bool good = delay_s <= kGoodDelayS + 1 / track.info().rate_hz;
  return {"timing", good ? Result::ok : Result::warning,
          fmt::format("no holes; 95% of {} came within {:.0f} ms{}",
                      medium == Medium::radio ? "packets" : "samples", 1000 * delay_s,
                      good ? "" : ", which is loose for a match")};
}

Finding check_pulse(const eval::Track& track, const eval::Survey& survey) {
  const auto rate_bpm = survey.heart_rate_bpm(survey.whole);
  if (!rate_bpm) {
    return {"pulse", Result::failed,
            steps_like_a_heart_rate(track)
                ? "this looks like a heart rate, which carries no waveform: send the raw values"
                : survey.too_short().value_or(
                      "none found: wear the sensor snugly, keep still, and shade it from light")};
  }
  const double share = std::min(1.0, survey.usable_s() / signal_s(track, survey));
  return {"pulse", share >= kGoodUsableShare ? Result::ok : Result::warning,
          fmt::format("{:.0f} bpm in {}, clear for {:.0f}% of the time", *rate_bpm,
                      track.info().channels.at(survey.choice.channel), 100 * share)};
}

/// Gives each channel's median, by which a wrong unit shows.
Finding check_wear(const eval::Track& track) {
  Result result = Result::ok;
  std::vector<std::string> parts;
  const auto add = [&](bool declared, std::string_view name, std::string_view unit, double lowest,
                       double highest, const std::function<double(const Frame&)>& value_of) {
    if (!declared) return;
    std::vector<double> samples = samples_of(track, value_of);
    const double median = samples.empty() ? NAN : signal::median(samples);
    const bool worn = median >= lowest && median <= highest;
    if (!worn) result = Result::warning;
    parts.push_back(samples.empty() ? fmt::format("{} has no samples", name)
                                    : fmt::format("{} {:.3g}{}{}", name, median, unit,
                                                  worn ? "" : " (not worn, or in another unit)"));
  };
  const OtherChannels& others = track.info().others;
  add(others.motion, "motion", " g", 0.7, 1.4, [](const Frame& f) {
    return std::sqrt(f.motion[0] * f.motion[0] + f.motion[1] * f.motion[1] +
                     f.motion[2] * f.motion[2]);
  });
  add(others.conductance, "conductance", " µS", 0.03, 100,
      [](const Frame& f) { return f.contact.conductance; });
  add(others.temperature, "temperature", " °C", 20, 42,
      [](const Frame& f) { return f.contact.temperature; });
  add(others.on_skin, "on_skin", "", 1, 1, [](const Frame& f) { return f.contact.on_skin; });
  return {"wear", result, fmt::format("{}", fmt::join(parts, ", "))};
}

Finding check_link(RadioLog log) {
  std::vector<std::string> parts = log.notes;
  if (log.losses > 0) parts.push_back(fmt::format("times that it was lost: {}", log.losses));
  const bool is_sound = parts.empty() && !log.strengths_dbm.empty();
  parts.push_back(log.strengths_dbm.empty()
                      ? "its strength isn't reported, so walking away locks only once it is lost"
                      : fmt::format("heard at {:.0f} dBm", signal::median(log.strengths_dbm)));
  return {"link", is_sound ? Result::ok : Result::warning,
          fmt::format("{}", fmt::join(parts, "; "))};
}

/// Its rate, its timing, and whether it shows a pulse. Throws if it can't be read.
Findings check_sensor(const SensorCheck& check) {
  if (!check.source)
    return {{"sensor", Result::skipped,
             "name its port or its address, which `samepulse sensors` lists"}};
  const std::string& name = *check.source;
  if (misnames_bluetooth(name)) {
    throw io::InputError(
        "name a Bluetooth sensor by its address, which `samepulse sensors` lists. The Heart Rate "
        "Service (180D) carries no waveform, and can't be used");
  }
  const bool live = platform::is_live_sensor(name);
  if (live)
    terminal::print_message(fmt::format("Listening for {:.0f} s: keep still.", check.listen_s));
  RadioLog log;
  const auto source =
      live ? platform::open_sensor(name, check.read, {check.serial.baud, kLongestSilenceS})
           : eval::open_input(name, check.read);
  auto* const radio = dynamic_cast<platform::RadioSource*>(source.get());
  if (radio != nullptr) radio->listen(log.listener());
  const Medium medium = radio != nullptr ? Medium::radio : live ? Medium::port : Medium::recording;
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
  Findings findings{{"sensor", trouble ? Result::warning : Result::ok,
                     track.info().format + (trouble ? "; " + *trouble : "")},
                    check_rate(track, survey),
                    check_timing(track, survey, medium),
                    check_pulse(track, survey)};
  if (track.info().others.any()) findings.push_back(check_wear(track));
  if (radio != nullptr) findings.push_back(check_link(log));
  return findings;
}

Findings check_models(const MethodChoice& choice) {
  const auto for_guard = choice.load(models::Job::guard);
  guard::make_recogniser(for_guard.only(), {});
  const models::ModelSet for_match(models::Job::match, for_guard.method(), std::nullopt);
  return {{"models", Result::ok,
           fmt::format("{} and {} load", for_guard.only().kind, for_match.only().kind)}};
}

Findings check_camera(const video::Model& model) {
  if (!model.is_installed()) {
    return {{"camera", Result::skipped,
             fmt::format("{} is optional, and not installed: {}", model.name, model.how_to_add)}};
  }
  video::load_network(model);
  return {{"camera", Result::ok, fmt::format("{} loads", model.name)}};
}

Findings check_session(const platform::Settings& settings) {
  if (!settings.session)
    return {{"lock", Result::skipped, "add --lock-session, which really locks the screen"}};
  const auto [session, sleep_trouble] = platform::desktop::try_lock(settings);
  return {{"lock", Result::ok, fmt::format("session {} locked", session)},
          {"suspend", sleep_trouble ? Result::warning : Result::ok,
           sleep_trouble.value_or("a suspend waits for the lock")}};
}

Findings check_command(const std::vector<std::string>& command, const std::string& device) {
  if (command.empty()) return {};
  platform::find_program(command.front());
  platform::Child child(command, {device, "a test by samepulse doctor"});
  const auto deadline = std::chrono::steady_clock::now() + platform::kLockerAnswersWithin;
  while (!child.has_ended()) {
    if (std::chrono::steady_clock::now() > deadline)
      return {{"command", Result::ok, command.front() + " started, and is still running"}};
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (const auto failure = child.failure()) throw platform::ActionError(*failure);
  return {{"command", Result::ok, command.front() + " ran, and gave exit 0"}};
}

terminal::Exit run_doctor(const DoctorArguments& arguments) {
  const platform::Settings settings = arguments.actions.settings();
  bool failed = false;
  const auto run = [&](const std::string& check, const std::function<Findings()>& examine) {
    Findings findings;
    try {
      findings = examine();
    } catch (const std::exception& error) {
      findings = {{check, Result::failed, error.what()}};
    }
    for (const Finding& finding : findings) {
      constexpr std::array kWords{"ok", "warning", "failed", "skipped"};
      const std::string word = kWords.at(static_cast<std::size_t>(finding.result));
      failed = failed || finding.result == Result::failed;
      terminal::print_result(
          arguments.json
              ? json_line({{"check", finding.check}, {"result", word}, {"detail", finding.detail}})
              : fmt::format("{:<8} {:<8} {}", word, finding.check, finding.detail));
    }
  };
  run("models", [&] { return check_models(arguments.choice); });
  for (const video::Model& model : video::known_models())
    run("camera", [&] { return check_camera(model); });
  run("sensor", [&] {
    return io::naming_memory(arguments.sensor.source.value_or(""),
                             [&] { return check_sensor(arguments.sensor); });
  });
  run("lock", [&] { return check_session(settings); });
  run("command",
      [&] { return check_command(settings.command, arguments.sensor.source.value_or("")); });
  return failed ? terminal::Exit::refused : terminal::Exit::ok;
}

}  // namespace

void add_doctor(terminal::Command program) {
  const auto arguments = std::make_shared<DoctorArguments>();
  auto command =
      program.subcommand("doctor", "Check the sensor, the models, and that a lock takes effect");
  command.text("SENSOR", arguments->sensor.source,
               "A serial port, a Bluetooth address, or a recording of the sensor");
  command.number("--seconds", arguments->sensor.listen_s, {10, 600},
                 "How long to listen to a live sensor");
  add_action_flags(command, arguments->actions);
  add_method_flags(command, arguments->choice);
  add_read_flags(command, arguments->sensor.read);
  add_pauses_flag(command, arguments->sensor.read);
  add_serial_flags(command, arguments->sensor.serial);
  command.flag("--json", arguments->json, "Print a JSON object for each check");
  command.runs([arguments] { return run_doctor(*arguments); });
}

}  // namespace samepulse::cli

#include "cli/settings/guard_options.hpp"

#include <fmt/core.h>

#include "io/user_folder.hpp"
#include "platform/sensors.hpp"

namespace samepulse::cli {
namespace {

using models::Method;

void take_one(const Setting& setting, GuardOptions& options) {
  const std::string& key = setting.key;
  io::ReadOptions& read = options.read;
  if (key == "sensor") {
    options.sensor =
        platform::is_bluetooth_address(setting.text()) ? setting.text() : setting.path();
  } else if (key == "security") {
    options.security = setting.choice(security_words());
  } else if (key == "method") {
    options.choice.method =
        setting.choice<Method>({{"default", Method::standard}, {"paper", Method::paper}});
  } else if (key == "model") {
    options.choice.model = setting.path();
  } else if (key == "baud") {
    options.serial.baud = static_cast<std::size_t>(setting.number(kLowestBaud, kHighestBaud));
  } else if (key == "rate") {
    read.rate_hz = setting.number(io::kMinRateHz, io::kMaxRateHz);
  } else if (key == "channel") {
    read.channel = setting.text();
  } else if (key == "polarity") {
    read.polarity = setting.choice(io::polarity_words());
  } else if (key == "time-unit") {
    read.time_unit = setting.choice(io::time_unit_words());
  } else if (key == "pulse-only") {
    read.pulse_only = setting.flag();
  } else if (key == "pauses") {
    read.longest_pause_s = setting.number(0, kLongestPauseS);
  } else if (!options.actions.take(setting)) {
    setting.refuse("is not a setting");
  }
}

std::string toml_command(const CommandFlags& command) {
  std::string list;
  for (const std::string& word : command.words())
    list += (list.empty() ? "" : ", ") + toml_text(word);
  return "[" + list + "]";
}

std::filesystem::path users_file(const char* name) {
  const auto folder = io::user_folder("XDG_CONFIG_HOME", ".config");
  if (folder.empty()) throw io::InputError("HOME is not set, so your settings can't be found");
  return folder / name;
}

}  // namespace

void GuardOptions::note_given(const terminal::Command& command) {
  for (const std::string key : {"baud", "polarity", "pauses"}) {
    if (command.was_given("--" + key)) given.insert(key);
  }
}

void GuardOptions::take(const Setting::Table& settings) {
  for (const Setting& setting : settings) {
    take_one(setting, *this);
    given.insert(setting.key);
  }
}

GuardOptions GuardOptions::over(const GuardOptions& base) const {
  GuardOptions result = *this;
  if (!sensor) result.sensor = base.sensor;
  if (!choice.method) result.choice.method = base.choice.method;
  if (!choice.model) result.choice.model = base.choice.model;
  if (!read.rate_hz) result.read.rate_hz = base.read.rate_hz;
  if (!read.channel) result.read.channel = base.read.channel;
  if (!read.time_unit) result.read.time_unit = base.read.time_unit;
  if (!given.contains("baud")) result.serial.baud = base.serial.baud;
  if (!given.contains("polarity")) result.read.polarity = base.read.polarity;
  if (!given.contains("pauses")) result.read.longest_pause_s = base.read.longest_pause_s;
  if (!given.contains("pulse-only")) result.read.pulse_only |= base.read.pulse_only;
  result.given.insert(base.given.begin(), base.given.end());
  // The paper's method has no levels.
  if (!security && result.choice.method != Method::paper) result.security = base.security;
  result.actions = actions.over(base.actions);
  return result;
}

std::string GuardOptions::as_toml() const {
  std::string text;
  const auto add = [&text](const char* key, const auto& value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  if (sensor) add("sensor", toml_text(*sensor));
  if (actions.session)
    add("lock-session", actions.session->empty() ? "true" : toml_text(*actions.session));
  if (actions.locker.program) add("locker", toml_command(actions.locker));
  if (actions.on_lock.program) add("on-lock", toml_command(actions.on_lock));
  if (actions.enrol_within_s) add("enrol-within", *actions.enrol_within_s);
  if (security) add("security", toml_text(word_for(*security, security_words())));
  if (choice.method) add("method", toml_text(name(*choice.method)));
  if (choice.model) add("model", toml_text(*choice.model));
  if (given.contains("baud")) add("baud", serial.baud);
  if (read.rate_hz) add("rate", *read.rate_hz);
  if (read.channel) add("channel", toml_text(*read.channel));
  if (given.contains("polarity"))
    add("polarity", toml_text(word_for(read.polarity, io::polarity_words())));
  if (read.time_unit) add("time-unit", toml_text(word_for(*read.time_unit, io::time_unit_words())));
  if (given.contains("pulse-only")) add("pulse-only", read.pulse_only);
  if (given.contains("pauses")) add("pauses", read.longest_pause_s);
  return text;
}

std::filesystem::path setup_file() {
  return users_file("setup.toml");
}

std::filesystem::path guard_file() {
  return users_file("guard.toml");
}

}  // namespace samepulse::cli

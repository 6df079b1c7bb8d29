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

void GuardOptions::take(const Setting::Table& settings) {
  for (const Setting& setting : settings) take_one(setting, *this);
}

GuardOptions GuardOptions::over(const GuardOptions& base) const {
  const GuardOptions usual;
  GuardOptions result = *this;
  const auto fill = [&](auto member) {
    if (member(result) == member(usual)) member(result) = member(base);
  };
  fill([](auto& options) -> auto& { return options.sensor; });
  fill([](auto& options) -> auto& { return options.choice.method; });
  fill([](auto& options) -> auto& { return options.choice.model; });
  fill([](auto& options) -> auto& { return options.serial.baud; });
  fill([](auto& options) -> auto& { return options.read.rate_hz; });
  fill([](auto& options) -> auto& { return options.read.channel; });
  fill([](auto& options) -> auto& { return options.read.polarity; });
  fill([](auto& options) -> auto& { return options.read.time_unit; });
  fill([](auto& options) -> auto& { return options.read.pulse_only; });
  fill([](auto& options) -> auto& { return options.read.longest_pause_s; });
  // The paper's method has no levels.
  if (!security && result.choice.method != Method::paper) result.security = base.security;
  result.actions = actions.over(base.actions);
  return result;
}

std::string GuardOptions::as_toml() const {
  const GuardOptions usual;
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
  if (serial.baud != usual.serial.baud) add("baud", serial.baud);
  if (read.rate_hz) add("rate", *read.rate_hz);
  if (read.channel) add("channel", toml_text(*read.channel));
  if (read.polarity != usual.read.polarity)
    add("polarity", toml_text(word_for(read.polarity, io::polarity_words())));
  if (read.time_unit) add("time-unit", toml_text(word_for(*read.time_unit, io::time_unit_words())));
  if (read.pulse_only) add("pulse-only", true);
  if (read.longest_pause_s > 0) add("pauses", read.longest_pause_s);
  return text;
}

std::filesystem::path setup_file() {
  return users_file("setup.toml");
}

std::filesystem::path guard_file() {
  return users_file("guard.toml");
}

}  // namespace samepulse::cli

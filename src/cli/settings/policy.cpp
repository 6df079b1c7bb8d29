#include "cli/settings/policy.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "io/input_error.hpp"
#include "platform/policy_file.hpp"
#include "platform/sensors.hpp"

namespace samepulse::cli {
namespace {

namespace fs = std::filesystem;

/// The settings that floors hold at their defaults.
constexpr const char* kHeld =
    "lock-session locker on-lock method model pulse-only channel rate time-unit";

std::string toml_list(const Setting::Texts& texts) {
  Setting::Texts quoted(texts.size());
  std::ranges::transform(texts, quoted.begin(), toml_text);
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

/// A pipe or a recording could keep a desktop open with nobody there.
bool may_be_a_sensor(const std::string& name) {
  std::error_code ignored;
  return platform::is_live_sensor(name) || (name != "-" && !fs::exists(name, ignored));
}

}  // namespace

fs::path Policy::installed_file() {
  return platform::unless_administered("SAMEPULSE_POLICY", platform::kPolicyFile);
}

Policy Policy::installed() {
  const fs::path file = installed_file();
  try {
    return platform::may_exist(file) ? read(file) : Policy();
  } catch (const io::InputError& error) {
    throw io::InputError(
        fmt::format("{}. No guard runs until your administrator mends that policy", error.what()));
  }
}

Policy Policy::read(const fs::path& file) {
  Policy policy;
  policy.file_ = file;
  const Setting::Table tables = read_settings(file);
  if ((fs::status(file).permissions() & fs::perms::others_write) != fs::perms::none)
    throw io::InputError(file.string() + ": anyone can write to it: use `chmod o-w`");
  // A copy that failed must not pass for a policy with no floors.
  if (tables.empty())
    throw io::InputError(file.string() +
                         ": is empty: give it [defaults] or [floors], or remove it");
  for (const Setting& table : tables) {
    if (table.key != "defaults" && table.key != "floors")
      table.refuse("must stand under [defaults] or [floors], which are the only tables");
    if (table.key == "defaults") policy.defaults_.take(table.table());
  }
  const auto floors = std::ranges::find(tables, "floors", &Setting::key);
  if (floors != tables.end()) policy.read_floors(floors->table());
  return policy;
}

void Policy::read_floors(const Setting::Table& table) {
  const double longest_s = platform::Settings{}.enrol_within_s;
  Floors& floors = floors_.emplace(Floors{defaults_.security.value_or(match::Security::standard),
                                          defaults_.actions.enrol_within_s.value_or(longest_s),
                                          defaults_.read.longest_pause_s});
  for (const Setting& setting : table) {
    bool fits = true;
    if (setting.key == "security") {
      floors.security = setting.choice(security_words());
      fits = defaults_.security.value_or(floors.security) >= floors.security &&
             defaults_.choice.method != models::Method::paper;
    } else if (setting.key == "enrol-within") {
      floors.enrol_within_s = setting.number(1, longest_s);
      fits = defaults_.actions.enrol_within_s.value_or(0) <= floors.enrol_within_s;
    } else if (setting.key == "pauses") {
      floors.longest_pause_s = setting.number(0, kLongestPauseS);
      fits = defaults_.read.longest_pause_s <= floors.longest_pause_s;
    } else if (setting.key == "sensors") {
      floors.sensors = setting.texts();
      fits = !defaults_.sensor || allows_sensor(*defaults_.sensor);
    } else if (setting.key == "allow-stop") {
      floors.may_stop = setting.flag();
    } else if (setting.key == "users-may-set") {
      floors.unheld = setting.texts();
      const auto is_held = [](const std::string& key) { return io::among(key, kHeld); };
      if (!std::ranges::all_of(floors.unheld, is_held))
        setting.refuse(fmt::format("may list only these: {}", kHeld));
    } else {
      setting.refuse(
          "is not a floor. Those are security, enrol-within, pauses, sensors, allow-stop and "
          "users-may-set, and the rest is held as it stands under [defaults]");
    }
    if (!fits) setting.refuse("rules out what [defaults] sets");
  }
}

bool Policy::allows_sensor(const std::string& sensor) const {
  if (!lists_sensors()) return true;
  // With "..", a pattern's last star would lead anywhere.
  const bool is_address = platform::is_bluetooth_address(sensor);
  const std::string name = is_address ? sensor : fs::absolute(sensor).lexically_normal().string();
  return (is_address || name == fs::absolute(sensor)) &&
         std::ranges::any_of(*floors_->sensors, [&](const std::string& pattern) {
           return ::fnmatch(pattern.c_str(), name.c_str(),
                            FNM_PATHNAME | (is_address ? FNM_CASEFOLD : 0)) == 0;
         });
}

GuardOptions Policy::defaults_under(const std::vector<fs::path>& files) const {
  GuardOptions options = defaults_;
  for (const fs::path& file : files) {
    if (platform::may_exist(file)) options.take(read_settings(file));
  }
  return options;
}

void Policy::enforce(GuardOptions& options, const jobs::Note& note) const {
  if (!floors_) return;
  Setting::Texts overruled;
  const auto set = [&](const char* key, auto& target, const auto& value, bool was_chosen) {
    if (target != value && was_chosen) overruled.emplace_back(key);
    target = value;
  };
  const auto hold = [&](const char* key, auto& target, const auto& value) {
    if (std::ranges::count(floors_->unheld, key) == 0) set(key, target, value, true);
  };
  ActionFlags& actions = options.actions;
  hold("lock-session", actions.session, std::optional(defaults_.actions.session.value_or("")));
  hold("locker", actions.locker, defaults_.actions.locker);
  if (defaults_.actions.on_lock.program)
    hold("on-lock", actions.on_lock, defaults_.actions.on_lock);
  if (options.choice.method == models::Method::standard) options.choice.method.reset();
  if (options.choice.method || defaults_.choice.method == models::Method::paper)
    hold("method", options.choice.method, defaults_.choice.method);
  hold("method", options.paper, guard::PaperSettings{});
  hold("model", options.choice.model, defaults_.choice.model);
  if (options.read.pulse_only)
    hold("pulse-only", options.read.pulse_only, defaults_.read.pulse_only);
  hold("channel", options.read.channel, defaults_.read.channel);
  hold("rate", options.read.rate_hz, defaults_.read.rate_hz);
  hold("time-unit", options.read.time_unit, defaults_.read.time_unit);

  if (options.choice.method != models::Method::paper) {
    const auto level = options.security.value_or(match::Security::standard);
    set("security", options.security, std::max(level, floors_->security),
        options.security.has_value());
  }
  if (actions.session) {
    set("enrol-within", actions.enrol_within_s,
        std::min(actions.enrol_within_s.value_or(HUGE_VAL), floors_->enrol_within_s),
        actions.enrol_within_s.has_value());
  }
  set("pauses", options.read.longest_pause_s,
      std::min(options.read.longest_pause_s, floors_->longest_pause_s), true);
  actions.may_stop = floors_->may_stop;

  overruled.erase(std::unique(overruled.begin(), overruled.end()), overruled.end());
  if (!overruled.empty())
    note(fmt::format("{} overrules: {}.", file_.string(), fmt::join(overruled, ", ")));
  if (options.sensor && !(may_be_a_sensor(*options.sensor) && allows_sensor(*options.sensor))) {
    throw io::InputError(fmt::format(
        "{}: {} allows only {}", *options.sensor, file_.string(),
        lists_sensors() ? "the sensors " + toml_list(*floors_->sensors) : "a live sensor"));
  }
}

std::string Policy::as_toml() const {
  std::string text = "[defaults]\n" + defaults_.as_toml();
  if (!floors_) return text;
  text += fmt::format(
      "\n[floors]\nsecurity = {}\nenrol-within = {}\npauses = {}\nallow-stop = {}\n"
      "users-may-set = {}\n",
      toml_text(word_for(floors_->security, security_words())), floors_->enrol_within_s,
      floors_->longest_pause_s, floors_->may_stop, toml_list(floors_->unheld));
  return floors_->sensors ? text + "sensors = " + toml_list(*floors_->sensors) + "\n" : text;
}

}  // namespace samepulse::cli

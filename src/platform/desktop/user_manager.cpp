#include "platform/desktop/user_manager.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "io/words.hpp"
#include "platform/desktop/bus.hpp"
#include "platform/desktop/processes.hpp"

namespace samepulse::platform::desktop {
namespace {

constexpr const char* kName = "org.freedesktop.systemd1";
constexpr const char* kPath = "/org/freedesktop/systemd1";
constexpr const char* kManager = "org.freedesktop.systemd1.Manager";
constexpr const char* kUnit = "org.freedesktop.systemd1.Unit";
constexpr const char* kProperties = "org.freedesktop.DBus.Properties";
constexpr std::array kVariables{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "SWAYSOCK",
                                "XDG_CURRENT_DESKTOP"};
/// A lock may be waiting.
constexpr std::chrono::seconds kAnswerWithin(2);
constexpr std::chrono::seconds kWorkWithin(25);

std::optional<Bus> reach_manager(std::chrono::seconds patience) try {
  Bus bus(Bus::Kind::user, patience);
  if (bus.owner_of(kName).empty()) return std::nullopt;
  return bus;
} catch (const ActionError&) {
  return std::nullopt;
}

std::vector<std::string> managers_environment() try {
  auto bus = reach_manager(kAnswerWithin);
  if (!bus) return {};
  const auto reply = bus->call({kName, kPath, kProperties, "Get"}, "ss", kManager, "Environment");
  Bus::check(sd_bus_message_enter_container(reply.get(), 'v', "as"));
  return Bus::read_texts(reply.get());
} catch (const ActionError&) {
  return {};
}

/// Of the unit that the manager's method finds for that key. Empty if there is none.
std::string property_of_unit(const char* name, const char* method, const char* type, auto key) try {
  auto bus = reach_manager(kAnswerWithin);
  if (!bus) return {};
  const auto unit = bus->call({kName, kPath, kManager, method}, type, key);
  const char* path = nullptr;
  Bus::check(sd_bus_message_read(unit.get(), "o", &path));
  const auto reply = bus->call({kName, path, kProperties, "Get"}, "ss", kUnit, name);
  const char* text = "";
  Bus::check(sd_bus_message_read(reply.get(), "v", "s", &text));
  return text;
} catch (const NotThere&) {
  return {};
}

bool holds(const std::vector<std::string>& environment, const std::string& name,
           const std::string& value) {
  return std::ranges::count(environment, name + "=" + value) > 0;
}

void append(const Bus::Message& message, const auto& texts) {
  Bus::check(sd_bus_message_open_container(message.get(), 'a', "s"));
  for (const auto& text : texts)
    Bus::check(sd_bus_message_append(message.get(), "s", std::string(text).c_str()));
  Bus::check(sd_bus_message_close_container(message.get()));
}

}  // namespace

Display::Display(const std::vector<std::string>& environment) {
  for (const std::string& setting : environment) {
    const std::string name = setting.substr(0, setting.find('='));
    if (std::ranges::count(kVariables, name) > 0 && setting.size() > name.size() + 1)
      variables_[name] = setting.substr(name.size() + 1);
  }
}

Display Display::own() {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  return Display(environment);
}

Display Display::of_session(const std::string& id) {
  const char* const started_in = std::getenv("XDG_SESSION_ID");
  const bool is_ours = started_in != nullptr && started_in == id && !own().screen().empty();
  const Display managers(is_ours ? std::vector<std::string>() : managers_environment());
  return (managers.screen().empty() ? own() : managers).corrected_for(id);
}

std::optional<Display> Display::of_neighbour(const std::vector<std::string>& environment) {
  const char* const runtime = std::getenv("XDG_RUNTIME_DIR");
  if (runtime != nullptr && !holds(environment, "XDG_RUNTIME_DIR", runtime)) return std::nullopt;
  return Display(environment);
}

std::vector<Display> Display::all_in(const std::string& id) {
  // The numbers of processes wrap round.
  std::multimap<std::uint64_t, Display> by_start;
  for (const pid_t process : processes()) {
    const auto environment = process != ::getpid() ? environment_of(process) : std::nullopt;
    if (!environment || !holds(*environment, "XDG_SESSION_ID", id)) continue;
    const auto display = of_neighbour(*environment);
    if (display && is_users_own(process)) by_start.emplace(start_of(process), *display);
  }
  std::vector<Display> all;
  all.reserve(by_start.size());
  for (const auto& [start, display] : by_start) all.push_back(display);
  return all;
}

bool Display::is_seen_in(const std::string& id) {
  return std::ranges::any_of(all_in(id), &Display::has_screen);
}

Display Display::corrected_for(const std::string& id) const {
  const std::vector<Display> all = all_in(id);
  auto desk = std::ranges::find_if(all, &Display::is_up);
  if (desk == all.end()) desk = std::ranges::find_if(all, &Display::has_screen);
  if (desk != all.end()) return desk->screen() == screen() ? *this : *desk;
  // GNOME tells the session only to the processes that start before its screen.
  const bool is_gnome = std::ranges::any_of(
      all, [](const Display& display) { return display.is("gnome") && !display.is_sway(); });
  return is_gnome && is_sway() ? Display({"XDG_CURRENT_DESKTOP=GNOME"}) : *this;
}

bool Display::is_up() const {
  if (!variables_.contains("WAYLAND_DISPLAY")) return has_screen();
  std::error_code ignored;
  return std::filesystem::is_socket(wayland_socket(), ignored);
}

std::filesystem::path Display::wayland_socket() const {
  const char* const runtime = std::getenv("XDG_RUNTIME_DIR");
  return std::filesystem::path(runtime != nullptr ? runtime : "") / (*this)["WAYLAND_DISPLAY"];
}

bool Display::may_show(pid_t process) const {
  const auto environment = environment_of(process);
  if (!environment) return true;
  const auto display = of_neighbour(*environment);
  return display && !screen().empty() && display->screen() == screen();
}

std::string Display::screen() const {
  return (*this)[variables_.contains("WAYLAND_DISPLAY") ? "WAYLAND_DISPLAY" : "DISPLAY"];
}

bool Display::is(std::string_view names) const {
  std::istringstream list(io::lower((*this)["XDG_CURRENT_DESKTOP"]));
  for (std::string name; std::getline(list, name, ':');) {
    if (io::among(name, names)) return true;
  }
  return false;
}

/// sway 1.7 doesn't name itself, and some users give it another's name. Its variable may be left
/// from an earlier login, or be that of a sway in a window of a desktop with a locker of its own.
bool Display::is_sway() const {
  std::error_code ignored;
  if (is("sway")) return true;
  if (!variables_.contains("SWAYSOCK") || is("gnome* kde xfce mate x-cinnamon lxqt")) return false;
  return !variables_.contains("XDG_CURRENT_DESKTOP") ||
         std::filesystem::is_socket((*this)["SWAYSOCK"], ignored);
}

std::string Display::name() const {
  return is_sway() ? "sway" : io::printable((*this)["XDG_CURRENT_DESKTOP"]);
}

std::string Display::operator[](const std::string& variable) const {
  const auto found = variables_.find(variable);
  return found != variables_.end() ? found->second : "";
}

std::vector<std::string> Display::settings() const {
  std::vector<std::string> all;
  all.reserve(variables_.size());
  for (const auto& [name, value] : variables_) all.emplace_back(name).append("=").append(value);
  return all;
}

bool start_unit(const std::string& unit) try {
  auto bus = reach_manager(kWorkWithin);
  if (!bus) return false;
  // From a console or SSH there is none to hand over, and the desktop's must stay.
  if (const Display own = Display::own(); !own.name().empty() || !own["WAYLAND_DISPLAY"].empty()) {
    const auto request = bus->request({kName, kPath, kManager, "UnsetAndSetEnvironment"});
    append(request, kVariables);
    append(request, own.settings());
    bus->call(request);
  }
  bus->call({kName, kPath, kManager, "StartUnit"}, "ss", unit.c_str(), "replace");
  return true;
} catch (const NotThere&) {
  return false;
}

bool stop_unit(const std::string& unit) try {
  auto bus = reach_manager(kWorkWithin);
  if (bus) bus->call({kName, kPath, kManager, "StopUnit"}, "ss", unit.c_str(), "replace");
  return bus.has_value();
} catch (const NotThere&) {
  return false;
}

bool is_enabled(const std::string& unit) {
  return property_of_unit("UnitFileState", "LoadUnit", "s", unit.c_str()).starts_with("enabled");
}

bool is_restarting(const std::string& unit) {
  return property_of_unit("ActiveState", "GetUnit", "s", unit.c_str()) == "activating";
}

bool reload_units() {
  auto bus = reach_manager(kWorkWithin);
  if (bus) bus->call({kName, kPath, kManager, "Reload"});
  return bus.has_value();
}

std::string unit_of(pid_t process) {
  return is_a_units_own(process) ? property_of_unit("Id", "GetUnitByPID", "u", process) : "";
}

/// A terminal's unit passes this variable on too, with the terminal's number.
bool is_a_units_own(pid_t process) {
  const auto environment = environment_of(process);
  return environment && holds(*environment, "SYSTEMD_EXEC_PID", std::to_string(process));
}

}  // namespace samepulse::platform::desktop

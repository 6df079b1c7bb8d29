#include "io/roles.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "io/words.hpp"

namespace samepulse::io {
namespace {

struct Unit {
  /// As `squashed` leaves them.
  std::string_view spellings;
  Conversion conversion{};
};

constexpr std::string_view kAxes = "xyz";
constexpr double kStandardGravity = 9.80665;
constexpr auto kAccelerations = std::to_array<Unit>(
    {{"g"}, {"mg millig", {1e-3}}, {"ms2 mss msec2 mps2 s2", {1 / kStandardGravity}}});
constexpr auto kConductances =
    std::to_array<Unit>({{"us usiemens microsiemens micros umho umhos"},
                         {"ns", {1e-3}},
                         {"ohm ohms", {.scale = 1e6, .reciprocal = true}},
                         {"kohm kohms", {.scale = 1e3, .reciprocal = true}}});
constexpr auto kTemperatures =
    std::to_array<Unit>({{"c oc degc celsius degreec degreesc degreescelsius"},
                         {"f of degf fahrenheit degreef degreesf", {5.0 / 9, -160.0 / 9}},
                         {"k kelvin", {1, -273.15}}});
constexpr auto kFlags = std::to_array<Unit>({{"bool boolean flag 01 10"}});

/// These speak of a sensor without being its reading, or are only a part of it.
constexpr std::string_view kDerivedWords =
    "lin linear user grav* gyr* mag* ang* phasic tonic scr peak* range quality status flag* valid* "
    "mean std var time* rate";

/// Lower-case ASCII letters and digits: "m/s²" gives ms2, and "µS" us, in UTF-8 or Latin-1.
std::string squashed(std::string_view text) {
  std::string result;
  for (const char c : lower(text)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) result += c;
    // The last bytes of the two signs each for micro and ohm, and of the square.
    if (c == '\xB5' || c == '\xBC') result += 'u';
    if (c == '\xA9' || c == '\xA6') result += "ohm";
    if (c == '\xB2') result += '2';
  }
  return result;
}

std::string_view before_unit(std::string_view name) {
  return name.substr(0, name.find_first_of("[("));
}

/// From the file's header, or from brackets after the name. Empty if there is none.
std::string stated_unit(const Channel& channel) {
  const std::string unit = squashed(
      channel.unit.empty() ? channel.name.substr(before_unit(channel.name).size()) : channel.unit);
  return among(unit, "nu au na none") ? "" : unit;
}

std::optional<Conversion> look_up(std::string_view spelling, std::span<const Unit> units) {
  for (const Unit& unit : units) {
    if (among(spelling, unit.spellings)) return unit.conversion;
  }
  return std::nullopt;
}

/// A unit that is stated, or ends the name as in "eda_uS" and "temperatureF".
std::optional<Conversion> known_unit(const Channel& channel, std::span<const Unit> units) {
  if (const std::string unit = stated_unit(channel); !unit.empty()) return look_up(unit, units);
  const std::string_view name = trim(channel.name);
  const auto found = look_up(squashed(name.substr(name.find_last_of(" _") + 1)), units);
  const auto words = words_of(name);
  return found || words.empty() ? found : look_up(words.back(), units);
}

bool is_acceleration(const Channel& channel) {
  return has_word(channel.name + ' ' + channel.sensor, "acc accl accel* accx accy accz") ||
         look_up(stated_unit(channel), kAccelerations);
}

bool is_axis(const Channel& channel, char axis) {
  const std::string_view name = before_unit(channel.name);
  const auto words = words_of(name);
  if (words.empty()) return false;
  const std::string letter(1, axis);
  if (is_acceleration(channel) && has_word(name, letter + " acc" + letter + " accel" + letter)) {
    return true;
  }
  // A bare "x" could be anything, unless its unit tells.
  return words.front() == "a" + letter || squashed(name) == "a" + letter ||
         (words.front() == letter && known_unit(channel, kAccelerations)) ||
         has_word(name, letter + "acc*");
}

bool is_conductance(const Channel& channel) {
  const std::string name = channel.name + ' ' + channel.sensor;
  if (has_word(name, "resist*")) {
    const auto unit = known_unit(channel, kConductances);
    return has_word(name, "eda gsr skin") && unit && unit->reciprocal;
  }
  return has_word(name, "eda gsr electrodermal conductance skinconductance");
}

/// Chips and rooms have temperatures too, so a name may say whose only if it is the skin's.
bool is_skin_temperature(const Channel& channel) {
  constexpr std::string_view kNames = "temp temperature skintemp*";
  const std::string_view name = before_unit(channel.name);
  if (!has_word(name, kNames)) return false;
  return has_word(name, "skin* wrist finger") ||
         std::ranges::all_of(words_of(name), [&](const std::string& word) {
           return among(word, kNames) || word == "deg" || look_up(squashed(word), kTemperatures);
         });
}

/// A 0 here locks, so only a whole name counts.
bool is_skin_flag(const Channel& channel) {
  return among(squashed(before_unit(channel.name)),
               "onskin isonskin onwrist onbody worn isworn wear wearing contact skincontact");
}

/// The channels that may yet be given a role.
class Candidates {
 public:
  Candidates(std::span<const Channel> channels, std::span<const Channel> pulses) {
    for (const Channel& channel : channels) {
      if (std::ranges::count(pulses, channel.index, &Channel::index) == 0 &&
          !has_word(before_unit(channel.name), kDerivedWords)) {
        channels_.push_back(&channel);
      }
    }
  }

  /// Those that pass the test, less any in a unit that can't be converted, such as millivolts.
  template <typename Test>
  [[nodiscard]] std::vector<RoleChannel> fit_for(Role role, std::span<const Unit> units,
                                                 Test test) const {
    std::vector<RoleChannel> found;
    for (const Channel* channel : channels_) {
      if (!test(*channel)) continue;
      const auto unit = known_unit(*channel, units);
      // Writers of EDF and WFDB give every signal a unit, but these names can mean only a flag.
      const bool is_flag = role == Role::on_skin && has_word(channel->name, "on worn");
      if (unit || is_flag || stated_unit(*channel).empty()) {
        found.push_back({channel->index, role, unit.value_or(Conversion{})});
      }
    }
    return found;
  }

 private:
  std::vector<const Channel*> channels_;
};

std::vector<RoleChannel> find_motion(const Candidates& candidates) {
  std::vector<RoleChannel> axes;
  for (const char axis : kAxes) {
    const auto found = candidates.fit_for({}, kAccelerations,
                                          [axis](const Channel& c) { return is_axis(c, axis); });
    if (!found.empty() && std::ranges::count(axes, found.front().index, &RoleChannel::index) == 0) {
      axes.push_back(found.front());
    }
  }
  // Axes may be numbered instead, or their names cut short.
  if (axes.empty()) axes = candidates.fit_for({}, kAccelerations, is_acceleration);
  if (axes.empty() || axes.size() % 3 != 0) return {};
  axes.resize(3);
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i].role = static_cast<Role>(i);
  return axes;
}

}  // namespace

void RoleChannel::fill(Frame& frame, double value) const {
  value = conversion.reciprocal ? conversion.scale / value
                                : value * conversion.scale + conversion.offset;
  const float sample =
      std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : NAN;
  switch (role) {
    case Role::conductance:
      frame.contact.conductance = sample;
      break;
    case Role::temperature:
      frame.contact.temperature = sample;
      break;
    case Role::on_skin:
      // EDF keeps a flag as a step of its range, which may miss 0 and 1.
      frame.contact.on_skin = std::abs(sample) <= 0.5 ? 0 : std::abs(sample - 1) <= 0.5 ? 1 : NAN;
      break;
    default:
      frame.motion[static_cast<std::size_t>(role)] = sample;
  }
}

bool names_a_role(const Channel& channel) {
  return is_acceleration(channel) || is_conductance(channel) || is_skin_temperature(channel) ||
         is_skin_flag(channel) ||
         std::ranges::any_of(kAxes, [&](char axis) { return is_axis(channel, axis); });
}

bool is_unit_of_a_role(std::string_view text) {
  const std::string unit = squashed(text);
  return look_up(unit, kAccelerations) || look_up(unit, kConductances) ||
         look_up(unit, kTemperatures) || look_up(unit, kFlags);
}

std::vector<RoleChannel> find_roles(std::span<const Channel> channels,
                                    std::span<const Channel> pulses, const Request& request) {
  if (request.options.pulse_only) return {};
  const Candidates candidates(channels, pulses);
  std::vector<RoleChannel> roles = find_motion(candidates);
  for (const auto& found : {
           candidates.fit_for(Role::conductance, kConductances, is_conductance),
           candidates.fit_for(Role::temperature, kTemperatures, is_skin_temperature),
           candidates.fit_for(Role::on_skin, kFlags, is_skin_flag),
       }) {
    if (!found.empty()) roles.push_back(found.front());
  }
  return roles;
}

OtherChannels others_of(std::span<const RoleChannel> roles) {
  const auto has = [roles](Role role) {
    return std::ranges::count(roles, role, &RoleChannel::role) > 0;
  };
  return {has(Role::motion_x), has(Role::conductance), has(Role::temperature), has(Role::on_skin)};
}

std::vector<std::string> names_of(OtherChannels others) {
  std::vector<std::string> names;
  if (others.motion) names.emplace_back("motion");
  if (others.conductance) names.emplace_back("conductance");
  if (others.temperature) names.emplace_back("temperature");
  if (others.on_skin) names.emplace_back("on_skin");
  return names;
}

}  // namespace samepulse::io

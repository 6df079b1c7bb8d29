#include "io/channels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "io/roles.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

constexpr std::string_view kPulseWords = "ppg* rppg pleth* photopleth* bvp pulse pulsewave*";
constexpr std::string_view kLightWords = "ir infrared red green blue r g b pg led";
/// These speak of a pulse wave without being one, as in "pulse rate" or "PPG ambient".
constexpr std::string_view kAboutWords =
    "rate bpm heartrate ambient quality sqi status flag* valid* peak* onset* label* gain "
    "confidence reliability interval ibi ppi rr hrv";
constexpr std::string_view kBodyWords =
    "ecg* ekg eeg emg eog eda gsr ii iii mlii avr avl avf mcl resp* rsp abp art cvp pap icp co";
constexpr std::string_view kOtherWords =
    "spo sao acc acce* accx accy accz gyr* mag magn* temp temperature battery rssi marker event "
    "trigger* stepped polarity";
constexpr std::string_view kPlainWords = "value values signal data raw wave waveform";

bool is_lead(std::string_view name) {
  return among(lower(name), "i v v1 v2 v3 v4 v5 v6");
}

template <typename Test>
std::vector<Channel> those(std::span<const Channel> channels, Test test) {
  std::vector<Channel> found;
  std::ranges::copy_if(channels, std::back_inserter(found), test);
  return found;
}

Channel named_by_user(std::span<const Channel> channels, const Request& request) {
  const std::string_view given = trim(*request.options.channel);
  const std::string wanted = lower(given);
  const auto without_unit = [](std::string_view name) {
    return lower(trim(name.substr(0, name.find_first_of("[("))));
  };
  for (const auto& found : {
           those(channels, [&](const Channel& c) { return c.name == given; }),
           those(channels, [&](const Channel& c) { return lower(c.name) == wanted; }),
           those(channels, [&](const Channel& c) { return without_unit(c.name) == wanted; }),
           those(channels, [&](const Channel& c) { return std::to_string(c.index + 1) == wanted; }),
           those(channels, [&](const Channel& c) { return has_word(c.name, wanted); }),
           those(channels,
                 [&](const Channel& c) { return lower(c.sensor) == wanted && !wanted.empty(); }),
       }) {
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
      request.refuse(fmt::format("'{}' fits several channels ({}): give {} a full name or a number",
                                 printable(given), listed(names_of(found)),
                                 request.setting("channel")));
    }
  }
  request.refuse(fmt::format("has no channel '{}' for {}; its channels are {}", printable(given),
                             request.setting("channel"), listed(names_of(channels))));
}

std::vector<Channel> known_pulses(std::span<const Channel> channels) {
  auto found = those(
      channels, [](const Channel& c) { return names_a_pulse(c.name) || names_a_pulse(c.sensor); });
  if (!found.empty()) return found;
  return those(channels, [](const Channel& c) { return names_light(c.name); });
}

}  // namespace

bool names_a_pulse(std::string_view name) {
  return has_word(name, kPulseWords) && !has_word(name, kAboutWords);
}

bool names_light(std::string_view name) {
  const auto words = words_of(name);
  if (words.empty() || names_something_else(name)) return false;
  // A lone letter after the first word may be a unit, as in "x [g]".
  return among(words.front(), kLightWords) || has_word(name, "ir infrared red green") ||
         colour_of(name);
}

std::optional<char> colour_of(std::string_view name) {
  auto words = words_of(name);
  std::erase_if(words, [](const auto& word) { return among(word, "mean avg average median roi"); });
  if (words.size() != 1 || !among(words[0], "r g b red green blue")) return std::nullopt;
  return words[0][0];
}

bool names_something_else(std::string_view name) {
  return has_word(name, kAboutWords) || has_word(name, kBodyWords) || has_word(name, kOtherWords) ||
         is_lead(name);
}

bool names_a_time(std::string_view name) {
  const auto words = words_of(name);
  if (words.empty()) return false;
  // After the first word, "s" or "ms" is the unit of something else, as in "gyro [deg/s]".
  return has_word(name, "time* datetime date epoch unix* elapsed clock zeit* temps tiempo") ||
         among(words.front(), "t ts s sec secs second* ms msec milli* us µs μs micros* ns nano*");
}

bool names_a_counter(std::string_view name) {
  const auto words = words_of(name);
  return trim(name) == "#" || (!words.empty() && std::ranges::all_of(words, [](const auto& word) {
           return among(word,
                        "sample samples index idx n no nr num number seq counter count frame row");
         }));
}

bool names_a_sample_rate(std::string_view name) {
  return has_word(name, "fs sr srate sfreq samplerate samplingrate samplingfreq*") ||
         (has_word(name, "sampl*") && has_word(name, "rate freq*")) ||
         among(lower(trim(name)), "rate rate_hz freq frequency");
}

std::vector<Channel> choose_channels(std::span<const Channel> channels, const Request& request) {
  if (channels.empty()) request.refuse("has no channel of numbers to read a pulse wave from");
  if (request.options.channel) return {named_by_user(channels, request)};

  auto found = known_pulses(channels);
  if (found.size() > kMaxChannels) {
    request.refuse(fmt::format("has {} pulse channels ({}), past the limit of {}: pick one with {}",
                               found.size(), listed(names_of(found)), kMaxChannels,
                               request.setting("channel")));
  }
  if (!found.empty()) return found;

  found = those(channels, [](const Channel& c) {
    return !names_something_else(c.name) && !names_something_else(c.sensor);
  });
  if (found.size() > 1) std::erase_if(found, names_a_role);
  // A column called "hr" may hold a waveform, but only where nothing else can.
  if (found.size() > 1)
    std::erase_if(found, [](const Channel& c) { return lower(c.name) == "hr"; });
  // Beside other sensors' channels, one that is left over may well be one more of those.
  const bool mixed = std::ranges::any_of(
      channels, [](const Channel& c) { return has_word(c.name, kBodyWords) || is_lead(c.name); });
  if (found.size() == 1 && (!mixed || has_word(found.front().name, kPlainWords))) return found;

  const std::string names = listed(names_of(channels));
  if (found.size() > 1) {
    request.refuse(
        fmt::format("can't tell which of its channels ({}) is the pulse: name it with {}", names,
                    request.setting("channel")));
  }
  if (std::ranges::any_of(channels, [](const Channel& c) {
        return has_word(c.name, "bpm heartrate") ||
               (has_word(c.name, "heart pulse") && has_word(c.name, "rate"));
      })) {
    request.refuse(
        fmt::format("this is a heart rate ({}), and a pulse waveform (PPG) is needed", names));
  }
  request.refuse(fmt::format("has no PPG channel, only {}; if one of them is, name it with {}",
                             names, request.setting("channel")));
}

std::vector<std::string> names_of(std::span<const Channel> channels) {
  std::vector<std::string> names;
  names.reserve(channels.size());
  for (const Channel& channel : channels) names.push_back(printable(channel.name));
  return names;
}

}  // namespace samepulse::io

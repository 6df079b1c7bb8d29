#include "service/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/request.hpp"

namespace samepulse::service {
namespace {

/// Past this a double loses the milliseconds' tenths, and the unit is surely not seconds.
constexpr double kLatestTimeS = 1e11;
constexpr std::size_t kLongestName = 64;
constexpr std::size_t kShortestPin = 6;
constexpr std::size_t kLongestPin = 64;

double checked_time(double time_s, const char* key) {
  if (std::abs(time_s) < kLatestTimeS) return time_s;
  Fields::refuse(key, "in seconds, and under 1e11");
}

void check_count(const std::vector<double>& times) {
  if (times.size() > kMostSamplesInMessage)
    Fields::refuse("times", fmt::format("at most {}", kMostSamplesInMessage));
}

std::size_t characters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
}

/// Control characters, line breaks, and the marks that turn the direction of what follows.
bool starts_with_control(std::string_view utf8) {
  const auto between = [utf8](std::string_view first, std::string_view last) {
    const std::string_view start = utf8.substr(0, first.size());
    return first <= start && start <= last;
  };
  return utf8.front() == '\0' || between("\x01", "\x1F") || between("\x7F", "\x7F") ||
         between("\xC2\x80", "\xC2\x9F") || between("\xE2\x80\xA8", "\xE2\x80\xAE") ||
         between("\xE2\x81\xA6", "\xE2\x81\xA9");
}

}  // namespace

Hello read_hello(const Fields& message, int newest_protocol) {
  const std::int64_t protocol = message.integer("protocol");
  if (protocol < 1 || protocol > newest_protocol)
    Fields::refuse("protocol", std::to_string(newest_protocol));
  if (message.has("packets")) {
    using enum io::ble::Protocol;
    return {{},
            true,
            static_cast<int>(protocol),
            message.choice<io::ble::Protocol>("packets", {{"polar", polar}, {"uart", uart}})};
  }
  const std::int64_t channels = message.has("channels") ? message.integer("channels") : 1;
  if (channels < 1 || std::cmp_greater(channels, kMaxChannels))
    Fields::refuse("channels", fmt::format("from 1 to {}", kMaxChannels));
  const auto has = [&](const char* role) { return message.has(role) && message.flag(role); };
  const OtherChannels others{has("motion"), has("conductance"), has("temperature"), has("on_skin")};
  const double pause_s = message.has("longest_pause") ? message.number("longest_pause") : 0;
  if (pause_s < 0 || pause_s > kLongestPauseS)
    Fields::refuse("longest_pause", fmt::format("from 0 to {} seconds", kLongestPauseS));
  if (pause_s > 0 && !others.any())
    Fields::refuse("longest_pause", "0 without a motion or contact channel");
  return {{static_cast<std::size_t>(channels), message.choice("polarity", io::polarity_words()),
           others, pause_s},
          message.choice<bool>("clock", {{"round-trip", false}, {"one-way", true}}),
          static_cast<int>(protocol)};
}

Pong read_pong(const Fields& message) {
  Pong pong{message.integer("id"), std::nullopt};
  if (message.has("time")) pong.time_s = checked_time(message.number("time"), "time");
  return pong;
}

std::vector<Frame> read_samples(const Fields& message, const Sensor& sensor) {
  std::vector<double> times = message.numbers("times");
  check_count(times);
  return read_samples({std::move(times), message.rows("values", row_size(sensor))}, sensor);
}

std::vector<Frame> read_samples(const SampleLists& lists, const Sensor& sensor) {
  const auto& [times, values] = lists;
  const std::size_t width = row_size(sensor);
  check_count(times);
  if (values.size() != times.size() * width) Fields::refuse("values", "as many as the times");
  std::vector<Frame> frames(times.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    frames[i] = frame_of_row(sensor, checked_time(times[i], "times"), {&values[i * width], width});
  }
  return frames;
}

session::LinkReport read_link(const Fields& message) {
  if (message.has("lost") && message.flag("lost")) return {.lost = true};
  return {.strength_dbm = message.number("strength")};
}

std::string read_name(const Fields& message) {
  std::string name = message.text("name");
  name.erase(0, name.find_first_not_of(' '));
  name.erase(name.find_last_not_of(' ') + 1);
  if (name.empty() || characters_in(name) > kLongestName)
    Fields::refuse("name", fmt::format("1 to {} characters", kLongestName));
  for (std::string_view rest = name; !rest.empty(); rest.remove_prefix(1)) {
    if (starts_with_control(rest)) Fields::refuse("name", "one line, with no control characters");
  }
  return name;
}

std::string read_pin(const Fields& message) {
  std::string pin = message.text("pin");
  if (characters_in(pin) < kShortestPin || characters_in(pin) > kLongestPin)
    Fields::refuse("pin", fmt::format("{} to {} characters", kShortestPin, kLongestPin));
  return pin;
}

}  // namespace samepulse::service

#include "api/options.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "core/session/session.hpp"

namespace samepulse::api {
namespace {

/// With padding at the end, a new field would lie within an older caller's size.
static_assert(sizeof(samepulse_options) ==
              offsetof(samepulse_options, match_model) + sizeof(void*));

constexpr std::uint64_t kKnownChannels = 2 * SAMEPULSE_CHANNEL_ON_SKIN - 1;

bool is_valid(const samepulse_sensor& sensor) {
  return sensor.channels >= 1 && sensor.channels <= kMaxChannels &&
         static_cast<unsigned>(sensor.polarity) <= SAMEPULSE_POLARITY_DOWN;
}

bool is_valid(samepulse_security security) {
  return static_cast<unsigned>(security) <= SAMEPULSE_SECURITY_STRICT;
}

bool is_valid(const samepulse_options& options) {
  const double most_pause_s = options.other_channels != 0 ? kLongestPauseS : 0;
  const auto durations = {options.enrol_within_s, options.doubt_unrecognised_s,
                          options.lock_unrecognised_s, options.longest_session_s};
  return is_valid(options.wearable) && is_valid(options.token) && is_valid(options.security) &&
         is_valid(options.guard_security) && options.other_channels <= kKnownChannels &&
         options.reserved == 0 && options.longest_pause_s >= 0 &&
         options.longest_pause_s <= most_pause_s &&
         std::ranges::all_of(durations, [](double value) { return value > 0 && is_time(value); });
}

}  // namespace

std::optional<samepulse_options> checked_options(const samepulse_options* given, std::size_t size) {
  const samepulse_options defaults = samepulse_default_options();
  const auto options = given != nullptr ? take(*given, size, defaults) : defaults;
  return options && is_valid(*options) ? options : std::nullopt;
}

}  // namespace samepulse::api

void samepulse_default_options_sized(samepulse_options* options, size_t size) noexcept {
  constexpr samepulse::session::Deadlines kDeadlines;
  if (options == nullptr) return;
  samepulse::api::give({.wearable = {1, SAMEPULSE_POLARITY_AUTO},
                        .token = {1, SAMEPULSE_POLARITY_AUTO},
                        .security = SAMEPULSE_SECURITY_STANDARD,
                        .failures = 0,
                        .enrol_within_s = kDeadlines.enrol_within,
                        .doubt_unrecognised_s = kDeadlines.doubt_unrecognised,
                        .lock_unrecognised_s = kDeadlines.lock_unrecognised,
                        .longest_session_s = kDeadlines.longest_session,
                        .other_channels = 0,
                        .guard_security = SAMEPULSE_SECURITY_STANDARD,
                        .reserved = 0,
                        .longest_pause_s = 0,
                        .guard_model = nullptr,
                        .match_model = nullptr},
                       options, size);
}

// The boundary: it checks arguments, and stops exceptions, which only set-up can throw.
#include <algorithm>
#include <new>
#include <samepulse/samepulse.hpp>
#include <span>

#include "api/engine.hpp"

namespace {

using samepulse::Frame;
using samepulse::api::WearerEngine;

/// Beyond it, a double no longer tells one sample's time from the next's well.
constexpr double kLargestTimeS = 1e11;

/// A time that is told may lag the latest by this much. More is a step of the clock.
constexpr double kMostDisorderS = 2;

bool is_time(double time_s) {
  return std::abs(time_s) <= kLargestTimeS;
}

bool is_valid(const samepulse_sensor& sensor) {
  return sensor.channels >= 1 && sensor.channels <= samepulse::kMaxChannels &&
         static_cast<unsigned>(sensor.polarity) <= SAMEPULSE_POLARITY_DOWN;
}

bool is_valid(const samepulse_options& options) {
  const auto durations = {options.enrol_within_s, options.doubt_unrecognised_s,
                          options.lock_unrecognised_s, options.longest_session_s};
  return is_valid(options.wearable) && is_valid(options.token) &&
         static_cast<unsigned>(options.security) <= SAMEPULSE_SECURITY_STRICT &&
         std::ranges::all_of(durations, [](double value) { return value > 0 && is_time(value); });
}

template <typename Engine>
samepulse_status create(const samepulse_options* given, samepulse_engine** engine) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  *engine = nullptr;
  const samepulse_options options = given != nullptr ? *given : samepulse_default_options();
  if (!is_valid(options)) return SAMEPULSE_INVALID_ARGUMENT;
  try {
    *engine = new Engine(options);
    return SAMEPULSE_OK;
  } catch (const std::bad_alloc&) {
    return SAMEPULSE_OUT_OF_MEMORY;
  } catch (...) {
    return SAMEPULSE_BAD_MODEL;
  }
}

/// Gives every sample to `take`, or none.
template <typename Take>
samepulse_status push_each(const double* times_s, const double* values, std::size_t count,
                           std::size_t channels, const Take& take) {
  if (count > 0 && (times_s == nullptr || values == nullptr)) return SAMEPULSE_INVALID_ARGUMENT;
  if (!std::ranges::all_of(std::span(times_s, count), is_time)) return SAMEPULSE_INVALID_ARGUMENT;
  Frame frame;
  for (std::size_t i = 0; i < count; ++i) {
    frame.time_s = times_s[i];
    std::copy_n(&values[i * channels], channels, frame.pulse.begin());
    take(frame);
  }
  return SAMEPULSE_OK;
}

template <typename Act>
samepulse_status on_wearer(samepulse_engine* engine, const Act& act) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  auto* wearer = dynamic_cast<WearerEngine*>(engine);
  return wearer != nullptr ? act(*wearer) : SAMEPULSE_GUARD_ONLY;
}

samepulse_status lock(samepulse_engine* engine, double now_s, samepulse::session::Reason reason) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  // The time isn't advanced first, since that could let a waiting accept through.
  if (is_time(now_s)) engine->now_s = std::max(engine->now_s, now_s);
  engine->lock(reason);
  return is_time(now_s) ? SAMEPULSE_OK : SAMEPULSE_INVALID_ARGUMENT;
}

}  // namespace

const char* samepulse_version() noexcept {
  return SAMEPULSE_VERSION;
}

const char* samepulse_status_text(samepulse_status status) noexcept {
  switch (status) {
    case SAMEPULSE_OK:
      return "done";
    case SAMEPULSE_INVALID_ARGUMENT:
      return "an argument is null, not a number, or out of range";
    case SAMEPULSE_OUT_OF_MEMORY:
      return "out of memory";
    case SAMEPULSE_GUARD_ONLY:
      return "a guard alone can't match: create a wearer";
    case SAMEPULSE_TOO_MANY_FAILURES:
      return "too many matches have failed: wait, or log in";
    case SAMEPULSE_BAD_MODEL:
      return "the library was built with a model that doesn't fit";
  }
  return "unknown status";
}

const char* samepulse_state_name(samepulse_state state) noexcept {
  if (state == SAMEPULSE_TRUSTED) return "trusted";
  if (state == SAMEPULSE_DOUBT) return "doubt";
  return state == SAMEPULSE_ENROLLING ? "enrolling" : "locked";
}

samepulse_options samepulse_default_options() noexcept {
  constexpr samepulse::session::Deadlines kDeadlines;
  return {.wearable = {1, SAMEPULSE_POLARITY_AUTO},
          .token = {1, SAMEPULSE_POLARITY_AUTO},
          .security = SAMEPULSE_SECURITY_STANDARD,
          .failures = 0,
          .enrol_within_s = kDeadlines.enrol_within,
          .doubt_unrecognised_s = kDeadlines.doubt_unrecognised,
          .lock_unrecognised_s = kDeadlines.lock_unrecognised,
          .longest_session_s = kDeadlines.longest_session};
}

samepulse_status samepulse_create_guard(const samepulse_options* options,
                                        samepulse_engine** engine) noexcept {
  return create<samepulse::api::GuardEngine>(options, engine);
}

samepulse_status samepulse_create_wearer(const samepulse_options* options,
                                         samepulse_engine** engine) noexcept {
  return create<WearerEngine>(options, engine);
}

void samepulse_destroy(samepulse_engine* engine) noexcept {
  delete engine;
}

samepulse_status samepulse_log_in(samepulse_engine* engine, double now_s) noexcept {
  if (const auto status = samepulse_advance(engine, now_s)) return status;
  // A buffer's older samples may be another wearer's.
  engine->past_s = std::max(engine->past_s, std::nextafter(engine->now_s, -HUGE_VAL));
  engine->log_in();
  return SAMEPULSE_OK;
}

samepulse_status samepulse_log_out(samepulse_engine* engine, double now_s) noexcept {
  return lock(engine, now_s, samepulse::api::kLoggedOut);
}

samepulse_status samepulse_contact_lost(samepulse_engine* engine, double now_s) noexcept {
  return lock(engine, now_s, samepulse::session::Reason::contact_lost);
}

samepulse_status samepulse_push(samepulse_engine* engine, const double* times_s,
                                const double* values, size_t count) noexcept {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  return push_each(times_s, values, count, engine->channels, [engine](const Frame& frame) {
    if (frame.time_s <= engine->past_s) return;
    engine->past_s = frame.time_s;
    engine->now_s = std::max(engine->now_s, frame.time_s);
    engine->push(frame);
  });
}

samepulse_status samepulse_advance(samepulse_engine* engine, double now_s) noexcept {
  if (engine == nullptr || !is_time(now_s)) return SAMEPULSE_INVALID_ARGUMENT;
  // Or nothing would be judged, and no deadline pass, until the clock had caught up.
  if (now_s < engine->now_s - kMostDisorderS) {
    engine->lock(samepulse::session::Reason::hole);
    engine->clock_stepped_back();
    engine->now_s = engine->past_s = -HUGE_VAL;
  }
  engine->told_s = now_s;
  engine->now_s = std::max(engine->now_s, now_s);
  engine->advance();
  return SAMEPULSE_OK;
}

samepulse_status samepulse_begin_match(samepulse_engine* engine, double now_s) noexcept {
  return on_wearer(engine, [now_s](WearerEngine& wearer) {
    if (const auto status = samepulse_advance(&wearer, now_s)) return status;
    return wearer.begin_match() ? SAMEPULSE_OK : SAMEPULSE_TOO_MANY_FAILURES;
  });
}

samepulse_status samepulse_push_token(samepulse_engine* engine, const double* times_s,
                                      const double* values, size_t count) noexcept {
  return on_wearer(engine, [=](WearerEngine& wearer) {
    return push_each(times_s, values, count, wearer.token_channels,
                     [&wearer](const Frame& frame) { wearer.push_token(frame); });
  });
}

samepulse_status samepulse_end_token(samepulse_engine* engine) noexcept {
  return on_wearer(engine, [](WearerEngine& wearer) {
    wearer.end_token();
    return SAMEPULSE_OK;
  });
}

samepulse_status samepulse_abandon_match(samepulse_engine* engine) noexcept {
  return on_wearer(engine, [](WearerEngine& wearer) {
    wearer.abandon_match();
    return SAMEPULSE_OK;
  });
}

unsigned samepulse_failures(const samepulse_engine* engine) noexcept {
  const auto* wearer = dynamic_cast<const WearerEngine*>(engine);
  return wearer != nullptr ? wearer->failures() : 0;
}

double samepulse_match_wait_s(const samepulse_engine* engine) noexcept {
  const auto* wearer = dynamic_cast<const WearerEngine*>(engine);
  return wearer != nullptr ? wearer->wait_s() : HUGE_VAL;
}

bool samepulse_poll(samepulse_engine* engine, samepulse_event* event) noexcept {
  if (engine == nullptr || event == nullptr) return false;
  const auto oldest = engine->events.take();
  if (oldest) *event = *oldest;
  return oldest.has_value();
}

samepulse_state samepulse_get_state(const samepulse_engine* engine) noexcept {
  return engine != nullptr ? engine->events.state() : SAMEPULSE_LOCKED;
}

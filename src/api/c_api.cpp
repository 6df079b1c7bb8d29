// The calls on an engine that exists. They check their arguments.
#include <algorithm>
#include <span>

#include "api/arguments.hpp"
#include "api/engine.hpp"

namespace {

using samepulse::api::give;
using samepulse::api::is_time;
using samepulse::session::Authenticator;
using samepulse::session::Reason;

/// With padding at the end, a new field would lie within an older caller's size. With pointers of 4
/// bytes the event has some, which the next field must fill first.
static_assert(sizeof(samepulse_witnesses) ==
              offsetof(samepulse_witnesses, second_time_s) + sizeof(double));
static_assert(sizeof(char*) == 4 ||
              sizeof(samepulse_event) == offsetof(samepulse_event, code) + sizeof(char*));
static_assert(sizeof(samepulse::match::Verdict::Bytes) == SAMEPULSE_VERDICT_BYTES);

/// Gives every sample to `take`, or none.
samepulse_status push_each(samepulse_engine& engine, const samepulse::Sensor& sensor,
                           void (Authenticator::*take)(const samepulse::Frame&),
                           const double* times_s, const double* values, std::size_t count) {
  if (count > 0 && (times_s == nullptr || values == nullptr)) return SAMEPULSE_INVALID_ARGUMENT;
  const bool is_timed = std::ranges::all_of(std::span(times_s, count), is_time);
  if (!is_timed) take = &Authenticator::heed_contact;
  const std::size_t width = row_size(sensor);
  for (std::size_t i = 0; i < count; ++i)
    (engine.authenticator.*take)(frame_of_row(sensor, times_s[i], {&values[i * width], width}));
  return is_timed ? SAMEPULSE_OK : SAMEPULSE_INVALID_ARGUMENT;
}

samepulse_status check_wearer(const samepulse_engine* engine) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  return engine->attempt ? SAMEPULSE_OK : SAMEPULSE_GUARD_ONLY;
}

samepulse_status lock(samepulse_engine* engine, double now_s, Reason reason) {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  engine->authenticator.lock(is_time(now_s) ? now_s : -HUGE_VAL, reason);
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
      return "a model is damaged, or is for the other job";
  }
  return "unknown status";
}

const char* samepulse_state_name(samepulse_state state) noexcept {
  if (state == SAMEPULSE_TRUSTED) return "trusted";
  if (state == SAMEPULSE_DOUBT) return "doubt";
  return state == SAMEPULSE_ENROLLING ? "enrolling" : "locked";
}

samepulse_status samepulse_log_in(samepulse_engine* engine, double now_s) noexcept {
  if (engine == nullptr || !is_time(now_s)) return SAMEPULSE_INVALID_ARGUMENT;
  engine->authenticator.log_in(now_s);
  return SAMEPULSE_OK;
}

samepulse_status samepulse_log_out(samepulse_engine* engine, double now_s) noexcept {
  return lock(engine, now_s, Reason::logged_out);
}

samepulse_status samepulse_contact_lost(samepulse_engine* engine, double now_s) noexcept {
  return lock(engine, now_s, Reason::contact_lost);
}

samepulse_status samepulse_radio_lost(samepulse_engine* engine, double now_s) noexcept {
  if (engine == nullptr || !is_time(now_s)) return SAMEPULSE_INVALID_ARGUMENT;
  engine->authenticator.report_link(now_s, {.lost = true});
  return SAMEPULSE_OK;
}

samepulse_status samepulse_radio_strength(samepulse_engine* engine, double now_s,
                                          double strength_dbm) noexcept {
  if (engine == nullptr || !is_time(now_s) || !samepulse::session::is_strength(strength_dbm))
    return SAMEPULSE_INVALID_ARGUMENT;
  engine->authenticator.report_link(now_s, {.strength_dbm = strength_dbm});
  return SAMEPULSE_OK;
}

size_t samepulse_sample_size(const samepulse_engine* engine) noexcept {
  return engine != nullptr ? row_size(engine->wearable) : 0;
}

samepulse_status samepulse_push(samepulse_engine* engine, const double* times_s,
                                const double* values, size_t count) noexcept {
  if (engine == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  return push_each(*engine, engine->wearable, &Authenticator::push, times_s, values, count);
}

samepulse_status samepulse_advance(samepulse_engine* engine, double now_s) noexcept {
  if (engine == nullptr || !is_time(now_s)) return SAMEPULSE_INVALID_ARGUMENT;
  engine->authenticator.advance(now_s);
  return SAMEPULSE_OK;
}

samepulse_status samepulse_begin_match(samepulse_engine* engine, double now_s) noexcept {
  if (const auto status = check_wearer(engine)) return status;
  if (const auto status = samepulse_advance(engine, now_s)) return status;
  const bool begun = engine->authenticator.begin_match(*engine->attempt, now_s);
  return begun ? SAMEPULSE_OK : SAMEPULSE_TOO_MANY_FAILURES;
}

samepulse_status samepulse_push_token(samepulse_engine* engine, const double* times_s,
                                      const double* values, size_t count) noexcept {
  if (const auto status = check_wearer(engine)) return status;
  return push_each(*engine, engine->token, &Authenticator::push_token, times_s, values, count);
}

samepulse_status samepulse_end_token(samepulse_engine* engine) noexcept {
  if (const auto status = check_wearer(engine)) return status;
  engine->authenticator.end_side(samepulse::match::Side::token);
  return SAMEPULSE_OK;
}

samepulse_status samepulse_abandon_match(samepulse_engine* engine) noexcept {
  if (const auto status = check_wearer(engine)) return status;
  engine->authenticator.abandon_match();
  return SAMEPULSE_OK;
}

bool samepulse_get_verdict(const samepulse_engine* engine, uint8_t* verdict) noexcept {
  if (engine == nullptr || verdict == nullptr || !engine->authenticator.verdict()) return false;
  std::ranges::copy(engine->authenticator.verdict()->bytes(), verdict);
  return true;
}

samepulse_status samepulse_push_verdict(samepulse_engine* engine, double now_s,
                                        const uint8_t* verdict, size_t size) noexcept {
  if (const auto status = check_wearer(engine)) return status;
  if (const auto status = samepulse_advance(engine, now_s)) return status;
  if (verdict == nullptr || engine->remote == nullptr) return SAMEPULSE_INVALID_ARGUMENT;
  const auto told = samepulse::match::Verdict::of({verdict, size});
  if (!told || !engine->authenticator.is_matching() || !engine->remote->take(*told))
    return SAMEPULSE_INVALID_ARGUMENT;
  return samepulse_end_token(engine);
}

unsigned samepulse_failures(const samepulse_engine* engine) noexcept {
  return engine != nullptr ? static_cast<unsigned>(engine->authenticator.limits().failures()) : 0;
}

double samepulse_match_wait_s(const samepulse_engine* engine) noexcept {
  if (check_wearer(engine) != SAMEPULSE_OK || engine->authenticator.limits().disabled())
    return HUGE_VAL;
  return engine->authenticator.wait_s();
}

bool samepulse_poll_sized(samepulse_engine* engine, samepulse_event* event, size_t size) noexcept {
  if (engine == nullptr || event == nullptr) return false;
  const auto oldest = engine->events.take();
  if (oldest) give(*oldest, event, size);
  return oldest.has_value();
}

samepulse_state samepulse_get_state(const samepulse_engine* engine) noexcept {
  return engine != nullptr ? engine->events.state() : SAMEPULSE_LOCKED;
}

samepulse_opening samepulse_opened_by(const samepulse_engine* engine) noexcept {
  return engine != nullptr ? engine->events.opened_by() : SAMEPULSE_OPENED_BY_PASSWORD;
}

void samepulse_get_witnesses_sized(const samepulse_engine* engine, samepulse_witnesses* witnesses,
                                   size_t size) noexcept {
  if (witnesses == nullptr) return;
  using samepulse::session::Witnesses;
  give(samepulse::api::published(engine != nullptr ? engine->authenticator.witnesses()
                                                   : Witnesses{}),
       witnesses, size);
}

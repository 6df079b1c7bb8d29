#include "api/engine.hpp"

#include <algorithm>

#include "api/default_models.hpp"
#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"

namespace samepulse::api {
namespace {

Sensor sensor_of(const samepulse_sensor& sensor) {
  if (sensor.polarity == SAMEPULSE_POLARITY_AUTO) return {sensor.channels, Polarity::automatic};
  return {sensor.channels,
          sensor.polarity == SAMEPULSE_POLARITY_UP ? Polarity::up : Polarity::down};
}

match::Security security_of(samepulse_security security) {
  if (security == SAMEPULSE_SECURITY_CONVENIENT) return match::Security::convenient;
  return security == SAMEPULSE_SECURITY_STANDARD ? match::Security::standard
                                                 : match::Security::strict;
}

session::Deadlines deadlines_of(const samepulse_options& options) {
  return {.enrol_within = options.enrol_within_s,
          .doubt_unrecognised = options.doubt_unrecognised_s,
          .lock_unrecognised = options.lock_unrecognised_s,
          .longest_session = options.longest_session_s};
}

int failures_of(const samepulse_options& options) {
  return static_cast<int>(
      std::min(options.failures, unsigned{session::AttemptLimits::kMostFailures}));
}

}  // namespace

GuardEngine::GuardEngine(const samepulse_options& options)
    : samepulse_engine(options.wearable.channels),
      guard_(
          sensor_of(options.wearable), guard::make_recogniser(kGuardModel),
          [this](const session::Event& event) { events.add(event); }, deadlines_of(options)) {}

WearerEngine::WearerEngine(const samepulse_options& options)
    : samepulse_engine(options.wearable.channels),
      token_channels(options.token.channels),
      matcher_(match::make_matcher(kMatchModel, security_of(options.security))),
      attempt_(*matcher_, sensor_of(options.token), sensor_of(options.wearable)),
      wearer_(
          sensor_of(options.wearable), kGuardModel,
          [this](const session::Event& event) {
            report_result();
            events.add(event);
          },
          deadlines_of(options)),
      limits_(failures_of(options), 0) {}

void WearerEngine::log_in() {
  // Its accept would put beats from before the login in place.
  wearer_.abandon_match();
  wearer_.log_in(now_s);
  limits_.clear();
}

void WearerEngine::lock(session::Reason reason) {
  wearer_.lock(now_s, reason);
  report_result();
}

void WearerEngine::push(const Frame& frame) {
  wearer_.push(frame);
  report_result();
}

void WearerEngine::advance() {
  if (!std::exchange(wait_has_begun_, true)) limits_.restart_wait(now_s);
  wearer_.advance(now_s);
  report_result();
}

bool WearerEngine::begin_match() {
  if (wait_s() > 0) return false;
  limits_.count_failure(now_s);
  wearer_.begin_match(attempt_, now_s);
  return true;
}

void WearerEngine::push_token(const Frame& frame) {
  wearer_.push_token(frame);
  report_result();
}

void WearerEngine::end_token() {
  wearer_.end_token();
  report_result();
}

void WearerEngine::abandon_match() {
  if (wearer_.is_matching()) limits_.restart_wait(now_s);
  wearer_.abandon_match();
}

double WearerEngine::wait_s() const {
  return limits_.disabled() ? HUGE_VAL : limits_.wait_s(wait_has_begun_ ? told_s : 0);
}

void WearerEngine::report_result() {
  const auto result = wearer_.take_result();
  if (!result) return;
  limits_.restart_wait(now_s);
  if (result->decision() == match::Decision::accept) limits_.clear();
  events.add(*result, now_s);
}

}  // namespace samepulse::api

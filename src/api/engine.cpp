#include "api/engine.hpp"

#include <algorithm>

#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "core/refuse.hpp"

/// Defined in the source that embed_models.cmake writes.
namespace samepulse::embedded {
extern const nn::Model kGuardModel, kMatchModel;
}

namespace samepulse::api {
namespace {

Sensor sensor_of(const samepulse_sensor& sensor, std::uint64_t others = 0,
                 double longest_pause_s = 0) {
  const auto has = [others](std::uint64_t channel) { return (others & channel) != 0; };
  return {sensor.channels,
          std::array{Polarity::automatic, Polarity::up, Polarity::down}[sensor.polarity],
          {has(SAMEPULSE_CHANNEL_MOTION), has(SAMEPULSE_CHANNEL_CONDUCTANCE),
           has(SAMEPULSE_CHANNEL_TEMPERATURE), has(SAMEPULSE_CHANNEL_ON_SKIN)},
          longest_pause_s};
}

match::Security security_of(samepulse_security security) {
  using enum match::Security;
  return std::array{standard, convenient, strict}[security];
}

std::shared_ptr<const nn::Model> arrays_of(const samepulse_model* model, std::string_view job) {
  if (model == nullptr) return nullptr;
  if (!model->arrays->kind.starts_with(job)) refuse("it is for the other job");
  return model->arrays;
}

session::Authenticator::Setup setup_of(const samepulse_options& options, const nn::Model& model,
                                       bool matches, Events& events) {
  const unsigned failures =
      std::min(matches ? options.failures : 0, unsigned{session::AttemptLimits::kMostFailures});
  return {.make_recogniser =
              [&model, security = security_of(options.guard_security)] {
                return guard::make_recogniser(model, {}, security);
              },
          .on_event = [&events](const session::Event& event) { events.add(event); },
          .matches = matches,
          .on_result = [&events](const match::Result& result,
                                 double now_s) { events.add(result, now_s); },
          .deadlines = {.enrol_within = options.enrol_within_s,
                        .doubt_unrecognised = options.doubt_unrecognised_s,
                        .lock_unrecognised = options.lock_unrecognised_s,
                        .longest_session = options.longest_session_s},
          .limits = session::AttemptLimits(static_cast<int>(failures))};
}

}  // namespace
}  // namespace samepulse::api

using namespace samepulse;

samepulse_engine::samepulse_engine(const samepulse_options& options, Equip equip)
    : wearable(api::sensor_of(options.wearable, options.other_channels, options.longest_pause_s)),
      token(api::sensor_of(options.token)),
      security(api::security_of(options.security)),
      guard_security(api::security_of(options.guard_security)),
      guard_model(api::arrays_of(options.guard_model, "guard")),
      match_model(api::arrays_of(options.match_model, "match")),
      authenticator(api::setup_of(options, guard_model ? *guard_model : embedded::kGuardModel,
                                  equip != nullptr, events),
                    wearable) {
  if (equip != nullptr) (this->*equip)();
}

void samepulse_engine::match_here() {
  matcher = match::make_matcher(match_model ? *match_model : embedded::kMatchModel, security);
  attempt = std::make_unique<match::Attempt>(*matcher, token, wearable);
}

void samepulse_engine::match_on_phone() {
  auto made = std::make_unique<match::RemoteAttempt>();
  remote = made.get();
  attempt = std::move(made);
}

samepulse_link::samepulse_link(samepulse_engine& first, samepulse_engine& second)
    : match_model(first.match_model ? first.match_model : second.match_model),
      matcher(match::make_matcher(match_model ? *match_model : embedded::kMatchModel,
                                  std::max(first.guard_security, second.guard_security))),
      second_pulse(*matcher, first.authenticator, second.authenticator) {}

#include "eval/guard_measures.hpp"

#include <cmath>

namespace samepulse::eval {
namespace {

constexpr auto kCauses = std::to_array<Cause>({
    {"stranger", "as another wearer"},
    {"timeout", "not recognised for too long"},
    {"signal", "a hole, or no signal"},
    {"off_skin", "as off the skin"},
    {"loop", "as a loop"},
    {"second", "the second pulse differs"},
    {"enrolment", "while enrolling"},
    {"age", "session too old"},
    {"other", "for another reason"},
});

std::string_view key_of(session::Reason reason) {
  using enum session::Reason;
  switch (reason) {
    case stranger:
      return "stranger";
    case unrecognised_too_long:
      return "timeout";
    case hole:
    case no_signal:
    case contact_lost:
    case unrecognised_after_hole:
      return "signal";
    case off_skin:
      return "off_skin";
    case looped:
      return "loop";
    case second_differs:
      return "second";
    case not_worn:
    case not_enrolled:
    case no_pulse_to_enrol:
    case hole_while_enrolling:
      return "enrolment";
    case too_old:
      return "age";
    default:
      return "other";
  }
}

}  // namespace

Observations observe(const Trials& trials, const Measure& measure) {
  Observations observations;
  for (const Trial& trial : trials) {
    if (const auto tally = trial.outcome.counts ? measure(trial) : std::nullopt)
      observations.push_back({trial.person, tally->value, tally->out_of, trial.stranger});
  }
  return observations;
}

std::size_t counted(const Trials& trials) {
  return observe(trials, [](const Trial&) { return Tally{}; }).size();
}

Measure whether(std::function<bool(const Trial&)> holds) {
  return [holds = std::move(holds)](const Trial& trial) { return Tally{holds(trial) ? 1.0 : 0}; };
}

Measure hourly(std::function<std::size_t(const Followed&)> count) {
  return [count = std::move(count)](const Trial& trial) {
    return Tally{static_cast<double>(count(trial.followed)), trial.followed.seconds / 3600};
  };
}

Measure false_locks() {
  return hourly([](const Followed& followed) { return followed.locks.size(); });
}

Measure locked_within(double seconds) {
  return whether([seconds](const Trial& trial) {
    return trial.outcome.lock && trial.outcome.lock->time_s <= seconds;
  });
}

Measure trusted_within(double seconds) {
  return whether([seconds](const Trial& trial) {
    return trial.scene && trial.outcome.regained_s &&
           *trial.outcome.regained_s <= trial.scene->away_s + seconds;
  });
}

Estimate median_delay(std::size_t people, const Trials& trials) {
  Estimate estimate =
      median(people, observe(trials, [](const Trial& trial) {
               return Tally{trial.outcome.lock ? trial.outcome.lock->time_s : HUGE_VAL};
             }));
  if (estimate.value && std::isinf(*estimate.value)) return {};
  if (estimate.interval && !std::isfinite(estimate.interval->high)) estimate.interval.reset();
  return estimate;
}

std::span<const Cause> causes() {
  return kCauses;
}

const Cause& cause_of(session::Reason reason) {
  return *std::ranges::find(kCauses, key_of(reason), &Cause::key);
}

}  // namespace samepulse::eval

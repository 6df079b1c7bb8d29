#include "service/look.hpp"

#include "core/camera/trouble.hpp"

namespace samepulse::service {
namespace {

constexpr double kProgressEveryS = 0.5;

/// In the service's own words, since they may reach the history. A newer phone may know more codes.
std::optional<std::string> advice_at(const Fields& message, const char* key) {
  const auto trouble = message.has(key) ? camera::trouble_of_code(message.text(key)) : std::nullopt;
  return trouble ? std::optional<std::string>(advice(*trouble)) : std::nullopt;
}

}  // namespace

Look::Look(Hub& hub, Link& phone, SampleGate& gate, std::optional<SimulatedCamera> simulated)
    : hub_(hub),
      phone_(phone),
      gate_(gate),
      simulated_(std::move(simulated)),
      start_s_(hub.now_s()) {}

void Look::hear_advice(const Fields& message) {
  if (!heeds_phone()) return;
  advice_ = advice_at(message, "now");
  if (round_) round_->blame(advice_at(message, "worst"));
}

void Look::hear_face() {
  if (!heeds_phone()) return;
  if (round_) throw Refusal(Refusal::malformed, "a look has one face");
  DeviceClock& clock = gate_.clock();
  clock.catch_up(hub_.now_s());
  if (std::isinf(clock.uncertainty_s()))
    return finish(
        "the phone's clock has jumped, or isn't known yet: reload the page, and try again");
  begin_round(clock.uncertainty_s());
}

void Look::hear_samples(const Fields& message) {
  if (!heeds_phone()) return;
  if (!round_) throw Refusal(Refusal::malformed, "a phone's samples must follow its face");
  auto complaint = gate_.pass(read_samples(message, kFaceSensor), hub_.now_s(),
                              DeviceClock::Pace::not_at_all, std::bind_front(&Look::push, this));
  if (complaint) phone_.send(*std::move(complaint));
  round_->tick();
}

void Look::begin_round(double uncertainty_s) try {
  start_s_ = hub_.now_s();
  round_.emplace(hub_,
                 Round::Token{.id = phone_.caller().id,
                              .simulated = simulated_.has_value(),
                              .uncertainty_s = uncertainty_s},
                 start_s_);
} catch (const Refusal& refusal) {
  finish(refusal.what(), refusal.status());
}

void Look::push(Frame frame, double age_s) {
  frame.delay_s = age_s;
  round_->push(frame);
}

void Look::tick(double now_s) {
  if (!over_ && simulated_ && !round_) begin_round(0);
  if (over_) return;
  if (simulated_) {
    for (const Frame& frame : simulated_->capture(now_s)) push(frame, now_s - frame.time_s);
  }
  if (round_) round_->tick();
  if (round_ && round_->is_over()) return finish(std::nullopt);
  if (!round_ && now_s > start_s_ + kFindFaceWithinS)
    return finish(advice_.value_or("the phone found no face in time: check its camera"));
  if (now_s < progress_at_s_) return;
  progress_at_s_ = now_s + kProgressEveryS;
  const double used = round_ ? (now_s - start_s_) / match::kAttemptS : 0;
  phone_.send(notice::progress(std::clamp(used, 0.0, 1.0), advice_, gate_.last_stamp_s()));
}

void Look::cancel(const std::string& reason) {
  if (round_) round_->cancel(reason);
  finish(round_ ? std::nullopt : std::optional(reason));
}

void Look::finish(const std::optional<std::string>& message, std::optional<unsigned> status) {
  if (!std::exchange(over_, true)) phone_.send(notice::done(message, status));
}

}  // namespace samepulse::service

#include "service/desk.hpp"

#include "core/guard/methods.hpp"

namespace samepulse::service {

using session::Reason;
using session::State;

Desk::Desk(Hub& hub, std::string wearable_name)
    : hub_(hub),
      name_(std::move(wearable_name)),
      signal_by_s_(hub.now_s() + session::kSignalWithinS) {}

Desk::~Desk() {
  if (const auto wearable = wearable_.lock()) wearable->follow_with(nullptr);
}

void Desk::tick() {
  const double now_s = hub_.now_s();
  const auto wearable = wearable_.lock();
  if (!guard_) {
    if (now_s > signal_by_s_) return tell({now_s, State::locked, Reason::no_signal});
    const Device* device = wearable ? nullptr : hub_.registry().find(name_);
    if (device != nullptr) follow(hub_.wearable(device->pairing.id));
    return;
  }
  if (!wearable) return guard_->lock(now_s, Reason::disconnected);
  if (wearable->counts.contact_losses > seen_.contact_losses) return guard_->contact_lost(now_s);
  guard_->advance(now_s);
  if (wearable->counts.accepts == seen_.accepts || wearable->wearer().state() == State::locked)
    return;
  if (wearable->wearer().state() == State::trusted) tell({now_s, State::trusted, Reason::matched});
  over_ = true;
}

void Desk::follow(const std::shared_ptr<Wearable>& wearable) {
  if (!wearable) return;
  wearable_ = wearable;
  start_ = session::SignalStart(wearable->sensor());
  wearable->follow_with(
      [this, sensor = wearable->sensor()](const Frame& frame) { push(frame, sensor); });
}

void Desk::push(const Frame& frame, Sensor sensor) {
  if (!guard_) {
    if (!start_.moves(frame)) return;
    seen_ = wearable_.lock()->counts;
    guard_.emplace(sensor, guard::make_recogniser(hub_.surroundings().guard_model),
                   [this](const session::Event& event) { tell(event); });
    guard_->open(frame.time_s);
  }
  guard_->push(frame);
}

void Desk::tell(const session::Event& event) {
  if (over_) return;
  over_ = event.state == State::locked;
  hub_.surroundings().on_state(name_, event);
  hub_.record("Desktop, by " + name_, name(event.state), describe(event.reason));
}

}  // namespace samepulse::service

#include "service/wearable_link.hpp"

#include "service/hub.hpp"
#include "service/notices.hpp"

namespace samepulse::service {
namespace {

std::string_view name(Untimely objection) {
  if (objection == Untimely::late) return "late";
  return objection == Untimely::early ? "early" : "repeated";
}

}  // namespace

void WearableLink::greet(const Hello& hello) {
  wearable_ = std::make_shared<Wearable>(hello, hub().surroundings().guard_model,
                                         [this](const session::Event& event) {
                                           send_state(event.state);
                                           hub().hear(caller().id, event);
                                         });
  hub().put_on(caller().id, wearable_);
  send_state(session::State::locked);
}

void WearableLink::send_state(session::State state) {
  send(notice::verdict("state", name(state), wearable_->last_stamp_s()));
}

bool WearableLink::hear(const std::string& type, const Fields& message) {
  if (type == "samples") {
    take_samples(message);
  } else if (type == "unlock") {
    if (hub().registry().find(caller().id)->limits.disabled() && !wearable_->in_match())
      throw Refusal(Refusal::forbidden, "too many failed matches: pair this wearable again");
    wearable_->ask(hub().now_s());
  } else if (type == "off") {
    ++wearable_->counts.contact_losses;
    wearable_->wearer().lock(hub().now_s(), session::Reason::contact_lost);
  } else {
    return false;
  }
  return true;
}

void WearableLink::take_samples(const Fields& message) {
  const std::vector<Frame> frames = read_samples(message, wearable_->sensor().channels);
  const double now_s = hub().now_s();
  if (!samples_.take(now_s, static_cast<double>(frames.size())))
    throw Refusal(Refusal::malformed, "more than 2,000 samples a second");
  const auto objection = wearable_->push(frames, now_s);
  if (objection && complaints_.take(now_s))
    send(notice::texts({{"type", "refused"}, {"why", name(*objection)}}));
}

void WearableLink::pass_time(double now_s) {
  wearable_->wearer().advance(now_s);
  const bool asks = wearable_->asks_since(now_s).has_value();
  if (std::exchange(asks_, asks) != asks) hub().announce(caller().id);
}

void WearableLink::part() {
  wearable_->wearer().lock(hub().now_s(), session::Reason::disconnected);
  hub().take_off(caller().id);
  wearable_.reset();
}

}  // namespace samepulse::service

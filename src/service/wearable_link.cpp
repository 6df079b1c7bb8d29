#include "service/wearable_link.hpp"

#include "service/hub.hpp"
#include "service/notices.hpp"

namespace samepulse::service {

void WearableLink::greet(const Hello& hello) {
  wearable_ = std::make_shared<Wearable>(hello, *hub().registry().find(caller().id)->authenticator);
  hub().put_on(caller().id, wearable_);
  send(notice::state({}, std::nullopt));
}

bool WearableLink::hear(const std::string& type, const Fields& message) {
  session::Authenticator& authenticator = wearable_->authenticator();
  if (type == "samples") {
    if (auto complaint = wearable_->take(message, hub().now_s())) send(*std::move(complaint));
  } else if (type == "unlock") {
    if (authenticator.limits().disabled() && !wearable_->in_match())
      throw Refusal(Refusal::forbidden, "too many failed matches: pair this wearable again");
    authenticator.ask(hub().now_s());
  } else if (type == "off") {
    authenticator.lose_sensor(hub().now_s(), session::Reason::contact_lost);
  } else {
    return false;
  }
  return true;
}

void WearableLink::pass_time(double now_s) {
  const bool asks = wearable_->authenticator().asks_since().has_value();
  if (std::exchange(asks_, asks) != asks) hub().announce(caller().id);
  const bool prompt = wearable_->must_be_prompt(now_s);
  if (std::exchange(prompt_, prompt) != prompt) send(notice::pace(prompt));
}

void WearableLink::part() {
  wearable_->authenticator().disconnect(hub().now_s(), session::Reason::disconnected);
  hub().take_off(caller().id);
  wearable_.reset();
}

}  // namespace samepulse::service

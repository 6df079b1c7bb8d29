#include "service/phone_link.hpp"

#include <fmt/core.h>

#include "service/secrets.hpp"

namespace samepulse::service {
namespace {

constexpr double kChallengeLastsS = 60;
constexpr auto kOutdated =
    "this page is out of date: reload it. An app must speak version 2 of the protocol to look";

}  // namespace

void PhoneLink::greet(const Hello& hello) {
  send(hub().devices_for(Role::phone));
  hub().brief(*this);
  // It stays connected, since an open page shows a refusal of its look, and no reason for a drop.
  is_outdated_ = hello.protocol < kPhoneProtocol;
  send(is_outdated_ ? notice::error(Refusal::outdated, kOutdated)
                    : notice::camera(hub().surroundings().camera));
}

bool PhoneLink::hear(const std::string& type, const Fields& message) {
  if (type == "challenge") {
    send_challenge();
  } else if (type == "look") {
    prove(message);
  } else if (type == "cancel") {
    cancel("the look was cancelled");
  } else if (type == "advice") {
    // These three may still be on their way when a look ends.
    if (look_) look_->hear_advice(message);
  } else if (type == "face") {
    if (look_) look_->hear_face();
  } else if (type == "samples") {
    if (look_) look_->hear_samples(message);
  } else {
    return false;
  }
  return true;
}

void PhoneLink::require_turn() {
  if (is_outdated_) throw Refusal(Refusal::outdated, kOutdated);
  if (look_ || checking_) throw Refusal(Refusal::conflict, "a look is under way");
  phone().require_good_standing(hub().now_s());
}

void PhoneLink::send_challenge() {
  require_turn();
  const auto& passkey = phone().pairing.passkey;
  if (!passkey) throw Refusal(Refusal::conflict, "this phone was paired with a PIN");
  if (passkey->rp_id != hub().surroundings().url.host) {
    throw Refusal(Refusal::forbidden,
                  "this phone's passkey is for " + passkey->rp_id + ": pair it again");
  }
  // In a demo, the camera that will be chosen isn't known yet.
  if (!simulated_camera_) Round::entrants(hub(), {});
  challenge_ = random_secret();
  challenge_until_s_ = hub().now_s() + kChallengeLastsS;
  send(notice::texts({{"type", "challenge"},
                      {"challenge", challenge_},
                      {"rp_id", passkey->rp_id},
                      {"credential_id", to_base64(passkey->credential_id)}}));
}

void PhoneLink::prove(const Fields& message) {
  require_turn();
  const bool simulated = message.has("simulated") && message.flag("simulated");
  if (simulated && !simulated_camera_)
    throw Refusal(Refusal::forbidden, "there is no simulated camera without --demo");
  Round::entrants(hub(), {.simulated = simulated});
  const char* proof = phone().pairing.passkey ? "passkey" : "pin";
  if (!message.has(proof))
    throw Refusal(Refusal::forbidden,
                  fmt::format("this phone must prove its owner by its {}", proof));
  if (phone().pairing.passkey) return check_passkey(message.object(proof), simulated);
  check_pin(message.text(proof), simulated);
}

void PhoneLink::check_passkey(const Fields& answer, bool simulated) {
  if (challenge_.empty() || hub().now_s() > challenge_until_s_)
    throw Refusal(Refusal::forbidden, "the passkey came too late: try again");
  const net::Url& url = hub().surroundings().url;
  const Ceremony ceremony{url.origin(), url.host, std::exchange(challenge_, {})};
  hub().registry().count_proof(caller().id);
  Passkey& passkey = *phone().pairing.passkey;
  try {
    passkey.sign_count = check_assertion(answer, ceremony, passkey);
  } catch (const Refusal& refusal) {
    return conclude_proof(refusal.what(), simulated);
  }
  hub().store().save_sign_count(caller().id, passkey.sign_count);
  conclude_proof(std::nullopt, simulated);
}

void PhoneLink::check_pin(const std::string& pin, bool simulated) {
  hub().registry().count_proof(caller().id);
  checking_ = std::make_shared<PhoneLink*>(this);
  hub().surroundings().for_hashing(
      [hash = phone().pairing.pin_hash, pin, weak = std::weak_ptr(checking_), simulated] {
        return [matches = pin_matches(hash, pin), weak, simulated] {
          const auto link = weak.lock();
          if (!link) return;
          (*link)->checking_.reset();
          (*link)->conclude_proof(matches ? std::nullopt : std::optional<std::string>("wrong PIN"),
                                  simulated);
        };
      });
}

void PhoneLink::conclude_proof(const std::optional<std::string>& fault, bool simulated) {
  if (fault) {
    hub().announce(caller().id);
    hub().record(phone().pairing.name, "refused", *fault);
    return send(notice::error(Refusal::forbidden, *fault));
  }
  phone().proofs.clear();
  hub().save();
  hub().announce(caller().id);
  look_ = std::make_unique<Look>(hub(), *this, gate_,
                                 simulated ? std::optional(simulated_camera_()) : std::nullopt);
  send(notice::texts({{"type", "looking"}}));
}

void PhoneLink::pass_time(double now_s) {
  if (!look_) return;
  look_->tick(now_s);
  if (look_->is_over()) look_.reset();
}

void PhoneLink::cancel(const std::string& reason) {
  challenge_.clear();
  if (std::exchange(checking_, nullptr)) {
    hub().announce(caller().id);
    send(notice::done(reason));
  }
  if (look_) std::exchange(look_, nullptr)->cancel(reason);
}

}  // namespace samepulse::service

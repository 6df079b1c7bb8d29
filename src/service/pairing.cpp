#include "service/pairing.hpp"

#include "service/secrets.hpp"

namespace samepulse::service {
namespace {

constexpr double kCodeLastsS = 300;
constexpr double kLinkLastsS = 900;
constexpr double kLoginLastsS = 12 * 3600;

constexpr auto kTooManyGuesses = "there were too many wrong codes: try again in a minute";

std::string code_digest_in(const Fields& request) {
  return digest(tidy_code(request.text("code")));
}

/// Recovery finds a phone by its passkey's id, which anyone can learn and claim.
void require_unused(const Passkey& passkey, const Registry& registry) {
  for (const auto& [id, device] : registry.devices()) {
    if (device.pairing.passkey && device.pairing.passkey->credential_id == passkey.credential_id)
      throw Refusal(Refusal::conflict, "another phone is paired with that passkey");
  }
}

/// Or its passkey would let the phone back in once its new pairing is revoked or disabled. False if
/// a restart would undo it.
bool revoke_replaced_phone(Hub& hub, const std::string& credential) {
  const auto replaced = hub.registry().identify(credential);
  if (!replaced || replaced->role != Role::phone) return true;
  hub.revoke(replaced->id);
  hub.save();
  return !hub.store().is_behind();
}

}  // namespace

std::string new_login_link(Store& store, const std::string& origin, double unix_s) {
  const std::string code = random_secret();
  store.add_code(digest(code), {Role::owner}, unix_s, kLinkLastsS);
  return origin + "/#login=" + code;
}

Admission::Admission(Hub& hub) : hub_(hub), challenge_key_(random_secret()) {}

std::string Admission::log_in(const Fields& request) {
  const double unix_s = hub_.surroundings().unix_s();
  const std::string code_digest = digest(request.text("code"));
  const auto invitation = hub_.store().find_code(code_digest, unix_s);
  if (!invitation || invitation->role != Role::owner)
    throw Refusal(Refusal::forbidden, "this login link was used, or has expired: get a new one");
  const std::string credential = random_secret();
  hub_.store().add_login(digest(credential), code_digest, unix_s, kLoginLastsS);
  return notice::texts({{"token", credential}});
}

std::string Admission::invite(const Fields& request) {
  const Invitation invitation{request.choice("kind", role_words()), read_name(request),
                              request.choice<bool>("proof", {{"passkey", false}, {"pin", true}})};
  if (!request.has("kind") || invitation.role == Role::owner)
    Fields::refuse("kind", "one of phone, wearable, app");
  require_room_for(invitation);
  const std::string code = random_code();
  hub_.store().add_code(digest(code), invitation, hub_.surroundings().unix_s(), kCodeLastsS);
  const char* page = invitation.role == Role::phone      ? "/phone"
                     : invitation.role == Role::wearable ? "/bluetooth"
                                                         : "/";
  const Surroundings& surroundings = hub_.surroundings();
  std::vector<std::string> links{surroundings.url.origin()};
  // A passkey works under the name alone.
  if (surroundings.lan_addresses && (invitation.role != Role::phone || invitation.with_pin)) {
    for (const std::string& address : surroundings.lan_addresses())
      links.push_back(net::Url{surroundings.url.tls, address, surroundings.url.port}.origin());
  }
  for (std::string& link : links) link.append(page).append("#code=").append(code);
  return notice::code(code, kCodeLastsS, links);
}

/// A disabled device may be paired again under its name.
void Admission::require_room_for(const Invitation& invitation) {
  const Device* namesake = hub_.registry().find(invitation.name);
  if (namesake != nullptr && !namesake->limits().disabled())
    throw Refusal(Refusal::conflict, "a device has that name: revoke it, or pick another");
  if (namesake == nullptr && hub_.registry().devices().size() >= Registry::kMostDevices)
    throw Refusal(Refusal::conflict, "at most 4,096 devices can be paired");
}

void Admission::count_guess(const std::string& address) {
  if (!guesses_.take(address, hub_.now_s())) throw Refusal(Refusal::too_many, kTooManyGuesses);
}

Invitation Admission::invitation_for(const std::string& code_digest, const std::string& address) {
  // Were the right code taken during a wait, the wait would slow no guesser.
  if (guesses_.is_spent(address, hub_.now_s())) throw Refusal(Refusal::too_many, kTooManyGuesses);
  const auto invitation = hub_.store().find_code(code_digest, hub_.surroundings().unix_s());
  if (invitation && invitation->role != Role::owner) return *invitation;
  count_guess(address);
  throw Refusal(Refusal::forbidden, "the code is wrong, was used, or has expired");
}

/// The challenge follows from the code, and so is as short-lived and as single in use.
Ceremony Admission::ceremony_for(const std::string& code_digest) const {
  const net::Url& url = hub_.surroundings().url;
  return {url.origin(), url.host, digest(challenge_key_ + code_digest)};
}

std::string Admission::options(const Fields& request, const std::string& address) {
  const std::string code_digest = code_digest_in(request);
  const Invitation invitation = invitation_for(code_digest, address);
  if (invitation.role != Role::phone)
    return notice::texts({{"kind", name(invitation.role)}, {"name", invitation.name}});
  const Ceremony ceremony = ceremony_for(code_digest);
  return notice::texts({{"kind", name(invitation.role)},
                        {"name", invitation.name},
                        {"proof", invitation.with_pin ? "pin" : "passkey"},
                        {"challenge", ceremony.challenge},
                        {"rp_id", ceremony.rp_id},
                        {"user_id", random_secret()}});
}

void Admission::pair(const Fields& request, const std::string& address, const Later& later) {
  const std::string code_digest = code_digest_in(request);
  const Invitation invitation = invitation_for(code_digest, address);
  if (request.has("kind") && request.text("kind") != name(invitation.role))
    throw Refusal(Refusal::conflict,
                  "that code is for another kind of device: " + name(invitation.role));
  Pairing pairing{.role = invitation.role, .name = invitation.name};
  const std::string replaced =
      invitation.role == Role::phone && request.has("replaces") ? request.text("replaces") : "";
  const auto finish = [=, this](const Pairing& proved) {
    return admit(proved, code_digest, address, replaced);
  };
  if (invitation.role != Role::phone || !invitation.with_pin) {
    if (invitation.role == Role::phone)
      pairing.passkey = check_registration(request.object("passkey"), ceremony_for(code_digest));
    return later([&] { return finish(pairing); });
  }
  const std::string pin = read_pin(request);
  // Or one code could queue any number of hashes.
  count_guess(address);
  hub_.surroundings().for_hashing([=]() mutable {
    pairing.pin_hash = hash_pin(pin);
    return [=] {
      later([&] {
        if (pairing.pin_hash.empty()) throw std::runtime_error("no memory to hash a PIN");
        return finish(pairing);
      });
    };
  });
}

std::string Admission::admit(Pairing pairing, const std::string& code_digest,
                             const std::string& address, const std::string& replaced_credential) {
  require_room_for(invitation_for(code_digest, address));
  if (pairing.passkey) require_unused(*pairing.passkey, hub_.registry());
  if (const Device* disabled = hub_.registry().find(pairing.name))
    hub_.revoke(disabled->pairing.id);
  const std::string credential = random_secret();
  pairing.credential_digest = digest(credential);
  const Pairing& added = hub_.registry().add(std::move(pairing), code_digest).pairing;
  hub_.announce(added.id);
  hub_.record(added.name, "paired");
  return notice::paired(added, credential, revoke_replaced_phone(hub_, replaced_credential));
}

}  // namespace samepulse::service

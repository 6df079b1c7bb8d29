#include "service/recovery.hpp"

#include "service/secrets.hpp"

namespace samepulse::service {
namespace {

constexpr double kChallengeLastsS = 60;
constexpr std::size_t kMostChallenges = 1000;
/// Browsers refuse a longer list.
constexpr std::size_t kMostOffered = 64;

}  // namespace

std::vector<const Pairing*> Recovery::phones() const {
  std::vector<const Pairing*> found;
  for (const auto& [id, device] : hub_.registry().devices()) {
    const auto& passkey = device.pairing.passkey;
    if (passkey && passkey->rp_id == hub_.surroundings().url.host) found.push_back(&device.pairing);
  }
  std::ranges::reverse(found);
  return found;
}

std::string Recovery::options(const std::string& address) {
  const double now_s = hub_.now_s();
  std::erase_if(challenges_, [now_s](const auto& entry) { return entry.second.until_s < now_s; });
  if (challenges_.size() >= kMostChallenges || !asked_.take(address, now_s))
    throw Refusal(Refusal::too_many, "there were too many tries: try again in a minute");
  // A passkey that isn't discoverable can be found only by its id, which is no secret.
  std::vector<std::string> credential_ids;
  for (const Pairing* phone : phones()) {
    if (credential_ids.size() < kMostOffered)
      credential_ids.push_back(to_base64(phone->passkey->credential_id));
  }
  if (credential_ids.empty())
    throw Refusal(Refusal::not_found, "no phone is paired with a passkey: pair this one again");
  const Challenge& challenge = challenges_[address] = {random_secret(), now_s + kChallengeLastsS};
  return notice::recovery(challenge.text, hub_.surroundings().url.host, credential_ids);
}

std::string Recovery::recover(const Fields& request, const std::string& address) {
  const auto open = challenges_.extract(address);
  if (!open || hub_.now_s() > open.mapped().until_s)
    throw Refusal(Refusal::forbidden, "the passkey came too late: try again");
  const std::string credential_id = request.bytes("credential_id");
  const std::vector<const Pairing*> paired = phones();
  const auto found = std::ranges::find_if(
      paired, [&](const Pairing* phone) { return phone->passkey->credential_id == credential_id; });
  if (found == paired.end())
    throw Refusal(Refusal::forbidden, "that passkey's phone is no longer paired");

  const Pairing& phone = **found;
  const net::Url& url = hub_.surroundings().url;
  const std::uint32_t sign_count = check_assertion(
      request.object("passkey"), {url.origin(), url.host, open.mapped().text}, *phone.passkey);
  hub_.registry().find(phone.id)->require_good_standing(hub_.now_s());
  const std::string credential = random_secret();
  hub_.registry().replace_credential(phone.id, digest(credential), sign_count);
  hub_.drop_links(phone.id, "the phone was given a new credential");
  hub_.record(phone.name, "recovered", "it got back in with its passkey");
  return notice::paired(phone, credential);
}

}  // namespace samepulse::service

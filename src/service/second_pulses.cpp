#include "service/second_pulses.hpp"

#include <set>

namespace samepulse::service {
namespace {

constexpr double kEveryS = 1;

}  // namespace

/// A one-way clock hides the delay of the sensor's own link, so its error has no bound.
bool SecondPulses::is_comparable(Id id) const {
  const auto wearable = hub_.wearable(id);
  return wearable &&
         wearable->authenticator().standing().matched_state() != session::State::locked &&
         !wearable->clock().is_one_way() &&
         wearable->clock().uncertainty_s() <= session::SecondPulse::kMostUncertaintyS;
}

void SecondPulses::tick() {
  if (hub_.now_s() < due_s_) return;
  due_s_ = hub_.now_s() + kEveryS;
  std::erase_if(links_, [this](const auto& entry) {
    const auto& [ids, link] = entry;
    return !link.is_linked() || !is_comparable(ids.first) || !is_comparable(ids.second);
  });
  std::vector<Id> real;
  std::vector<Id> simulated;
  for (const auto& [id, device] : hub_.registry().devices()) {
    if (is_comparable(id)) (device.pairing.simulated ? simulated : real).push_back(id);
  }
  link_among(real);
  link_among(simulated);
}

void SecondPulses::link_among(const std::vector<Id>& ids) {
  if (ids.size() <= kMostFullyLinked) {
    for (auto first = ids.begin(); first != ids.end(); ++first)
      std::for_each(first + 1, ids.end(), [&](Id second) { link(*first, second); });
    return;
  }
  std::set<Id> linked;
  for (const auto& [pair, link] : links_) linked.insert({pair.first, pair.second});
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (linked.contains(ids[i])) continue;
    const Id neighbour = ids[(i + 1) % ids.size()];
    link(ids[i], neighbour);
    linked.insert(neighbour);
  }
}

void SecondPulses::link(Id first, Id second) {
  links_.try_emplace(std::minmax(first, second), hub_.surroundings().matcher,
                     hub_.wearable(first)->authenticator(), hub_.wearable(second)->authenticator());
}

}  // namespace samepulse::service

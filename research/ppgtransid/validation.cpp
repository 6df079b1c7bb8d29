#include "ppgtransid/validation.hpp"

#include <map>

#include "sim/draws.hpp"

namespace samepulse::ppgtransid {
namespace {

constexpr std::size_t kPeoplePerValidator = 5;

}  // namespace

Sides set_aside(const Trials& trials, std::uint64_t seed) {
  // Trials come by pairing, so counting people as they appear spreads those who are chosen.
  std::map<std::size_t, bool> validates;
  for (const Trial& trial : trials)
    validates.try_emplace(trial.owner, validates.size() % kPeoplePerValidator == 1);

  // By pairing and owner: the owners' pairs of the other people on that side.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<const Trial*>> others;
  const auto others_of = [&](const Trial& own) -> const std::vector<const Trial*>& {
    const auto [entry, is_new] = others.try_emplace({own.pairing, own.owner});
    for (std::size_t i = 0; is_new && i < trials.size(); i += 2) {
      const Trial& other = trials[i];
      if (other.pairing == own.pairing && other.owner != own.owner &&
          validates[other.owner] == validates[own.owner])
        entry->second.push_back(&other);
    }
    return entry->second;
  };

  sim::Draws draws(seed, validates.size());
  Sides sides;
  for (std::size_t i = 0; i < trials.size(); i += 2) {
    const Trial& own = trials[i];
    Trial stranger = trials[i + 1];
    const bool aside = validates[own.owner];
    if (validates[stranger.wearer] != aside) {
      const auto& choice = others_of(own);
      if (choice.empty() && !aside) continue;
      const Trial& worn = choice.empty() ? stranger : *choice[draws.below(choice.size())];
      stranger.wearer = worn.wearer;
      stranger.wearable = worn.wearable;
    }
    Trials& side = aside ? sides.validation : sides.training;
    side.insert(side.end(), {own, stranger});
  }
  if (sides.training.empty() || sides.validation.empty()) return {trials, trials};
  return sides;
}

}  // namespace samepulse::ppgtransid

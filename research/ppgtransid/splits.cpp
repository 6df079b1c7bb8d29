#include "ppgtransid/splits.hpp"

#include <numeric>

#include "sim/draws.hpp"
#include "train/folds.hpp"

namespace samepulse::ppgtransid {
namespace {

/// For each person, the main pairings that they are in.
std::vector<std::set<std::size_t>> appearances_in(const Study& study) {
  std::vector<std::set<std::size_t>> appearances(study.people);
  for (std::size_t i = 0; i < study.pairings.size(); ++i) {
    if (!study.pairings[i].main) continue;
    for (const eval::Origin& origin : study.pairings[i].set.recordings)
      appearances[origin.person].insert(i);
  }
  return appearances;
}

}  // namespace

std::vector<Split> leave_one_out(const Study& study, std::uint64_t seed) {
  const auto appearances = appearances_in(study);
  // Strangers are those who come next in a ring, so that all play one about as often.
  std::vector<std::size_t> ring(study.people);
  std::iota(ring.begin(), ring.end(), 0);
  sim::Draws(seed, ring.size()).shuffle(ring);

  std::vector<Split> splits;
  for (std::size_t place = 0; place < ring.size(); ++place) {
    lab::People owner(study.people);
    owner[ring[place]] = true;
    lab::People held_out = owner;
    std::map<std::size_t, std::size_t> strangers_in;
    std::size_t room = study.people / 2 - 1;
    for (std::size_t step = 1; step < ring.size() && room > 0; ++step) {
      const std::size_t other = ring[(place + step) % ring.size()];
      const auto lacks_one = [&](std::size_t pairing) {
        return appearances[other].contains(pairing) && strangers_in[pairing] < kStrangersHeldOut;
      };
      if (std::ranges::none_of(appearances[ring[place]], lacks_one)) continue;
      held_out[other] = true;
      --room;
      for (const std::size_t pairing : appearances[other]) ++strangers_in[pairing];
    }
    splits.push_back({owner, held_out});
  }
  return splits;
}

std::vector<Split> by_folds(const Study& study, std::size_t folds, std::uint64_t seed) {
  lab::Appearances by_number;
  for (const auto& pairings : appearances_in(study))
    by_number.emplace(std::to_string(by_number.size()), pairings);
  std::vector<Split> splits;
  for (const auto& fold : lab::deal_folds(by_number, std::min(folds, study.people / 2), seed)) {
    lab::People people(study.people);
    for (const std::string& number : fold) people[std::stoul(number)] = true;
    splits.push_back({people, people});
  }
  return splits;
}

}  // namespace samepulse::ppgtransid

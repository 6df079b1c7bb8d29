#include "pulseoblivion/cohort.hpp"

#include <fmt/core.h>

#include <set>

#include "io/input_error.hpp"
#include "sim/draws.hpp"

namespace samepulse::pulseoblivion {
namespace {

/// The smallest buffer in the paper.
constexpr std::size_t kFewestBeats = 15;
/// Two to train and validate the encoder, and an owner with a stranger.
constexpr std::size_t kFewestPeople = 4;

}  // namespace

Cohort::Cohort(const reproduce::DataSet& source, std::size_t most_beats, const nn::Model* standard,
               const eval::Progress& progress)
    : data(source),
      set(eval::load_guard_set({source.manifest}, {}, {}, {})),
      beats(set.recordings.size()),
      with_standard(standard != nullptr) {
  if (const nn::Tensor* known = with_standard ? standard->find(eval::kFingerprints) : nullptr) {
    with_standard = std::ranges::none_of(set.recordings, [&](const auto& recording) {
      return std::ranges::count(known->values, eval::fingerprint(recording.track)) > 0;
    });
  }
  const auto find = [&](std::size_t i) {
    beats[i] = find_beats(set.recordings[i].track, most_beats, with_standard ? standard : nullptr);
    if (clean_beats(beats[i]).size() < kFewestBeats) beats[i].clear();
  };
  eval::parallel_for(beats.size(), find, progress, "Finding beats, " + data.name);
  std::set<std::size_t> people;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    if (!beats[i].empty()) people.insert(person(i));
  }
  if (people.size() < kFewestPeople) {
    throw io::InputError(
        fmt::format("{}: {} people have a clear pulse, and the protocol needs at least {}: half of "
                    "them train the encoder, and the others are each other's strangers",
                    data.manifest, people.size(), kFewestPeople));
  }
}

std::optional<double> Cohort::start_s(std::size_t recording) const {
  const eval::Track& track = set.recordings[recording].track;
  if (!track.info().calendar_offset_s) return std::nullopt;
  return *track.info().calendar_offset_s + track.start_s();
}

std::optional<std::size_t> Cohort::first_visit(std::size_t recording) const {
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    if (beats[i].empty() || person(i) != person(recording) ||
        data.devices[i] != data.devices[recording])
      continue;
    if (!first || (start_s(i) && start_s(*first) && start_s(i) < start_s(*first))) first = i;
  }
  if (first && set.recordings[*first].session == set.recordings[recording].session) first.reset();
  return first;
}

Split Cohort::split(std::size_t index, std::uint64_t seed) const {
  std::set<std::size_t> present;
  std::set<std::size_t> returning;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    if (beats[i].empty()) continue;
    present.insert(person(i));
    if (first_visit(i)) returning.insert(person(i));
  }
  std::vector<std::size_t> order(present.begin(), present.end());
  sim::Draws(seed, index / 2).shuffle(order);
  std::vector<bool> trains(set.people.size());
  std::size_t dealt = index;
  for (const bool returns : {true, false}) {
    for (const std::size_t who : order) {
      if (returning.contains(who) == returns) trains[who] = dealt++ % 2 == 0;
    }
  }
  Split sides;
  for (std::size_t i = 0; i < beats.size(); ++i) {
    if (!beats[i].empty()) (trains[person(i)] ? sides.training : sides.test).push_back(i);
  }
  return sides;
}

}  // namespace samepulse::pulseoblivion

#include "train/guard_features.hpp"

#include <cmath>

#include "core/guard/standard_recogniser.hpp"

namespace samepulse::lab {
namespace {

using guard::Glimpse;
using Glimpses = std::vector<Glimpse>;

constexpr double kPairs = 200'000;
constexpr double kMostPairsOfGlimpse = 8;
/// The youngest glimpse that the bank may not have learned, and the oldest that is tried.
constexpr auto kLeastAge = static_cast<std::size_t>(guard::kQuarantineGlimpses + 1);
constexpr double kMostAge = 90;
/// Some of the wearer's glimpses come from anywhere later, which stands for a change of posture.
constexpr double kJumpShare = 0.1;
/// Sessions start afresh this often, so that young banks are met too.
constexpr double kRestartChance = 1.0 / 400;
constexpr double kAfterHoleShare = 0.1;
/// A little under what the gate lets through.
constexpr float kLeastQuality = 0.12F;
constexpr std::size_t kStrangerTries = 20;

Glimpses encode(const Wave& wave, const nn::Model& model) {
  guard::Encoder encoder(model);
  Glimpses glimpses;
  for (const double value : wave.raw) {
    if (const auto glimpse = encoder.push(value)) glimpses.push_back(*glimpse);
  }
  return glimpses;
}

guard::Probe probe_at(const Glimpses& glimpses, std::size_t at, std::size_t blended,
                      std::size_t index) {
  guard::Probe probe{glimpses[at], {}, static_cast<std::int64_t>(index)};
  for (std::size_t back = 0; back < blended && back <= at; ++back)
    blend(glimpses[at - back], probe.smooth);
  return probe;
}

/// Follows one wearer with a bank that learns all of their clear glimpses.
class Rehearsal {
 public:
  Rehearsal(const Glimpses& own, std::vector<const Glimpses*> strangers, sim::Draws draws)
      : own_(own), strangers_(std::move(strangers)), draws_(draws) {}

  std::vector<float> run(double pairs_of_glimpse) {
    std::vector<std::optional<float>> closeness(own_.size());
    double owed = 0;
    for (std::size_t now = 0; now + kLeastAge < own_.size(); ++now) {
      if (draws_.chance(kRestartChance)) bank_.wipe();
      if (own_[now].quality >= guard::kLearnedQuality) {
        bank_.learn(own_[now], static_cast<std::int64_t>(now));
        if (closeness[now]) bank_.note_closeness(*closeness[now]);
      }
      if (bank_.size() < guard::kEnrolledGlimpses) continue;
      const std::size_t next = now + kLeastAge;
      closeness[next] = bank_.compare(probe_at(own_, next, 1, next))[guard::kNearFew];
      for (owed += pairs_of_glimpse; owed >= 1; owed -= 1) add_pair(now);
    }
    return std::move(rows_);
  }

 private:
  void add_pair(std::size_t now) {
    const auto age =
        static_cast<std::size_t>(kLeastAge * std::pow(kMostAge / kLeastAge, draws_.uniform()));
    const std::size_t first = now + kLeastAge;
    const std::size_t at =
        draws_.chance(kJumpShare) ? first + draws_.below(own_.size() - first) : now + age;
    if (at >= own_.size() || own_[at].quality < kLeastQuality) return;
    const std::size_t blended = draws_.chance(kAfterHoleShare)
                                    ? 1 + draws_.below(guard::kSmoothGlimpses)
                                    : guard::kSmoothGlimpses;
    const Glimpses& stranger = *strangers_[draws_.below(strangers_.size())];
    for (std::size_t tries = 0; tries < kStrangerTries; ++tries) {
      const std::size_t place = draws_.below(stranger.size());
      const float quality = stranger[place].quality;
      const double leeway = 0.05 + 0.04 * static_cast<double>(tries);
      if (quality < kLeastQuality || std::abs(quality - own_[at].quality) > leeway) continue;
      add_row(probe_at(own_, at, blended, now + age));
      add_row(probe_at(stranger, place, blended, now + age));
      return;
    }
  }

  void add_row(const guard::Probe& probe) {
    const guard::Clues clues = bank_.compare(probe);
    rows_.insert(rows_.end(), clues.begin(), clues.end());
  }

  const Glimpses& own_;
  std::vector<const Glimpses*> strangers_;
  sim::Draws draws_;
  guard::Bank bank_;
  std::vector<float> rows_;
};

}  // namespace

std::vector<float> clue_pairs(const WavePicker& picker, const nn::Model& encoder,
                              const TrainSettings& settings) {
  const auto& waves = picker.waves();
  std::vector<Glimpses> glimpses(waves.size());
  eval::parallel_for(
      waves.size(), [&](std::size_t i) { glimpses[i] = encode(*waves[i], encoder); },
      settings.progress, "Encoding");

  std::vector<std::vector<float>> rows(waves.size());
  const auto rehearse = [&](std::size_t i) {
    std::vector<const Glimpses*> strangers;
    for (std::size_t other = 0; other < waves.size(); ++other) {
      if (waves[other]->origin.manifest == waves[i]->origin.manifest &&
          waves[other]->origin.person != waves[i]->origin.person)
        strangers.push_back(&glimpses[other]);
    }
    if (strangers.empty()) return;
    const double pairs = kPairs * picker.share(i) / static_cast<double>(glimpses[i].size());
    rows[i] = Rehearsal(glimpses[i], std::move(strangers), {settings.seed, i + 1})
                  .run(std::min(pairs, kMostPairsOfGlimpse));
  };
  eval::parallel_for(waves.size(), rehearse, settings.progress, "Rehearsing sessions");
  std::vector<float> all;
  for (const auto& some : rows) all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace samepulse::lab

#include "train/guard_features.hpp"

#include <cmath>

#include "core/guard/standard_recogniser.hpp"

namespace samepulse::lab {
namespace {

using guard::Window;
using Windows = std::vector<Window>;

constexpr double kPairs = 200'000;
constexpr double kMostPairsOfWindow = 8;
/// The youngest window that the template may not have learned, and the oldest that is tried.
constexpr auto kLeastAge = static_cast<std::size_t>(guard::kQuarantineWindows + 1);
constexpr double kMostAge = 90;
/// Some of the wearer's windows come from anywhere later, which stands for a change of posture.
constexpr double kJumpShare = 0.1;
/// Sessions start afresh this often, so that young templates are met too.
constexpr double kRestartChance = 1.0 / 400;
constexpr double kAfterHoleShare = 0.1;
/// A little under what the gate lets through.
constexpr float kLeastQuality = 0.12F;
constexpr std::size_t kStrangerTries = 20;

Windows encode(const Wave& wave, const nn::Model& model) {
  guard::Encoder encoder(model);
  Windows windows;
  for (const double value : wave.raw) {
    if (const auto window = encoder.push(value)) windows.push_back(*window);
  }
  return windows;
}

guard::Probe probe_at(const Windows& windows, std::size_t at, std::size_t blended,
                      std::size_t index) {
  guard::Probe probe{windows[at], {}, static_cast<std::int64_t>(index)};
  for (std::size_t back = 0; back < blended && back <= at; ++back)
    blend(windows[at - back], probe.smooth);
  return probe;
}

/// Follows one wearer with a template that learns all of their clear windows.
class Rehearsal {
 public:
  Rehearsal(const Windows& own, std::vector<const Windows*> strangers, sim::Draws draws)
      : own_(own), strangers_(std::move(strangers)), draws_(draws) {}

  std::vector<float> run(double pairs_of_window) {
    std::vector<std::optional<float>> closeness(own_.size());
    double owed = 0;
    for (std::size_t now = 0; now + kLeastAge < own_.size(); ++now) {
      if (draws_.chance(kRestartChance)) template_.wipe();
      if (own_[now].quality >= guard::kLearnedQuality) {
        template_.learn(own_[now], static_cast<std::int64_t>(now));
        if (closeness[now]) template_.note_closeness(*closeness[now]);
      }
      if (template_.size() < guard::kEnrolledWindows) continue;
      const std::size_t next = now + kLeastAge;
      closeness[next] = template_.compare(probe_at(own_, next, 1, next))[guard::kNearFew];
      for (owed += pairs_of_window; owed >= 1; owed -= 1) add_pair(now);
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
                                    ? 1 + draws_.below(guard::kSmoothWindows)
                                    : guard::kSmoothWindows;
    const Windows& stranger = *strangers_[draws_.below(strangers_.size())];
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
    const guard::Features features = template_.compare(probe);
    rows_.insert(rows_.end(), features.begin(), features.end());
  }

  const Windows& own_;
  std::vector<const Windows*> strangers_;
  sim::Draws draws_;
  guard::Template template_;
  std::vector<float> rows_;
};

}  // namespace

std::vector<float> feature_pairs(const WavePicker& picker, const nn::Model& encoder,
                                 const TrainSettings& settings) {
  const auto& waves = picker.waves();
  std::vector<Windows> windows(waves.size());
  eval::parallel_for(
      waves.size(), [&](std::size_t i) { windows[i] = encode(*waves[i], encoder); },
      settings.progress, "Encoding");

  std::vector<std::vector<float>> rows(waves.size());
  const auto rehearse = [&](std::size_t i) {
    std::vector<const Windows*> strangers;
    for (std::size_t other = 0; other < waves.size(); ++other) {
      if (waves[other]->origin.manifest == waves[i]->origin.manifest &&
          waves[other]->origin.person != waves[i]->origin.person)
        strangers.push_back(&windows[other]);
    }
    if (strangers.empty()) return;
    const double pairs = kPairs * picker.share(i) / static_cast<double>(windows[i].size());
    rows[i] = Rehearsal(windows[i], std::move(strangers), {settings.seed, i + 1})
                  .run(std::min(pairs, kMostPairsOfWindow));
  };
  eval::parallel_for(waves.size(), rehearse, settings.progress, "Rehearsing sessions");
  std::vector<float> all;
  for (const auto& some : rows) all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace samepulse::lab

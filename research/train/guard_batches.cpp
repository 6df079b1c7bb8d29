#include "train/guard_batches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/guard/encoder.hpp"
#include "train/random_walk.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;
using guard::GainControl;

constexpr double kRateHz = Encoder::kRateHz;
/// The farthest that a pair lies apart. The far ones span more changes of posture.
constexpr double kNearPairS = 600;
constexpr double kFarPairS = 2400;
constexpr double kFarShare = 0.3;
/// A set's windows start up to this far from its middle.
constexpr double kSetReachS = 15;
constexpr std::size_t kPairsOfGroup = 8;
/// The odds of joining a group rise by this natural logarithm for each unit of cosine to its first
/// wave. Much more, and it learns from little but mistakes.
constexpr double kLikenessWeight = 4;
/// What is left of a wave's look after each of its pairs.
constexpr float kLookMemory = 0.8F;
/// Hundreds of patients' fingers are easy, and would take the place of the wrists.
constexpr std::size_t kMostPeople = 30;
constexpr std::size_t kClipSamples = kWindowSamples + GainControl::kSpan;
constexpr double kFarDisguiseShare = 0.12;
/// The deviation of the logarithm of a set's speed.
constexpr double kSpeedJitter = 0.01;
/// Room for a window at the highest speed.
constexpr double kClipReach = Disguise::kHighestSpeed * kClipSamples + 2;
constexpr double kNoisyShare = 0.3;
constexpr double kMovingShare = 0.2;
constexpr double kSwampedShare = 0.02;
constexpr std::size_t kNoiseWindows = 12;
constexpr std::size_t kNoiseKinds = 512;
constexpr std::size_t kNoiseSamples = 2048;

/// White to brown, broad or in the band of heart rates, smooth, in steps or in spikes.
std::vector<float> make_noise(sim::Draws& draws) {
  const double memory = std::sqrt(draws.uniform()) * 0.99;
  const double low_hz = 0.4 * std::exp(draws.uniform(0, 1.8));
  signal::BandPass narrow({low_hz, low_hz * draws.uniform(1.8, 5)}, 1 + draws.below(3), kRateHz);
  const bool is_narrow = draws.chance(0.45);
  RandomWalk walk(draws, memory, 0.03);
  signal::BandPass band = Encoder::band_pass();
  std::vector<float> noise(kNoiseSamples);
  for (float& value : noise) {
    const double stepped = walk.next(1);
    value = static_cast<float>(band.step(is_narrow ? narrow.step(stepped) : stepped));
  }
  normalise(noise);
  return noise;
}

float dot(const guard::Embedding& a, const guard::Embedding& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

double last_start(const Wave& wave) {
  return static_cast<double>(wave.filtered.size()) - kClipReach;
}

void append_gain_controlled(std::span<const float> window, std::vector<float>& rows) {
  static const GainControl kFresh;
  GainControl gain_control = kFresh;
  for (std::size_t i = 0; i < window.size(); ++i) {
    const auto channels = gain_control.push(window[i]);
    if (i >= GainControl::kSpan) rows.insert(rows.end(), channels.begin(), channels.end());
  }
}

}  // namespace

BatchMaker::BatchMaker(std::vector<const Wave*> waves, std::uint64_t seed)
    : picker_(std::move(waves), kMostPeople), draws_(seed, 0), looks_(picker_.waves().size()) {
  while (noises_.size() < kNoiseKinds) noises_.push_back(make_noise(draws_));
}

void BatchMaker::pick_group() {
  const auto& waves = picker_.waves();
  const std::size_t first = picker_.pick_index(draws_);
  picked_.push_back(first);
  std::vector<double> cumulative(waves.size());
  double total = 0;
  for (std::size_t i = 0; i < waves.size(); ++i) {
    const bool is_rival = waves[i]->origin.manifest == waves[first]->origin.manifest &&
                          waves[i]->origin.person != waves[first]->origin.person;
    if (is_rival)
      total += picker_.share(i) * std::exp(kLikenessWeight * dot(looks_[first], looks_[i]));
    cumulative[i] = total;
  }
  while (picked_.size() % kPairsOfGroup != 0) {
    const auto rival = std::ranges::upper_bound(cumulative, draws_.uniform(0, total));
    // A manifest may have one person.
    picked_.push_back(
        rival == cumulative.end() ? first : static_cast<std::size_t>(rival - cumulative.begin()));
  }
}

void BatchMaker::note(std::span<const float> embeddings) {
  for (const std::size_t wave : picked_) {
    guard::Embedding& look = looks_[wave];
    for (std::size_t i = 0; i < look.size(); ++i)
      look[i] = std::lerp(embeddings[i], look[i], kLookMemory);
    const float length = std::sqrt(dot(look, look)) + 1e-9F;
    for (float& value : look) value /= length;
    embeddings = embeddings.subspan(look.size());
  }
}

EncoderBatch BatchMaker::next() {
  picked_.clear();
  while (picked_.size() < kPairs) pick_group();
  EncoderBatch batch;
  std::vector<float> partners;
  Disguise disguise{};
  for (const std::size_t index : picked_) {
    const Wave& wave = *picker_.waves()[index];
    if (batch.people.size() % kPairsOfGroup == 0)
      disguise =
          draws_.chance(kFarDisguiseShare) ? Disguise::far(draws_) : Disguise::slight(draws_);
    const double first = draws_.uniform(1, last_start(wave));
    const double reach = (draws_.chance(kFarShare) ? kFarPairS : kNearPairS) * kRateHz;
    const double second =
        draws_.uniform(std::max(1.0, first - reach), std::min(last_start(wave), first + reach));
    append_set(wave, first, disguise, batch.windows);
    append_set(wave, second, disguise, partners);
    batch.people.push_back(static_cast<std::int64_t>(wave.origin.person));
  }
  batch.windows.insert(batch.windows.end(), partners.begin(), partners.end());
  for (std::size_t i = 0; i < kNoiseWindows; ++i)
    append_gain_controlled(some_noise(), batch.windows);
  return batch;
}

void BatchMaker::append_set(const Wave& wave, double middle, Disguise disguise,
                            std::vector<float>& rows) {
  disguise.speed *= std::exp(kSpeedJitter * std::clamp(draws_.normal(), -4.0, 4.0));
  for (std::size_t i = 0; i < kSetWindows; ++i) {
    const double start = middle + kRateHz * draws_.uniform(-kSetReachS, kSetReachS);
    std::vector<float> window =
        disguise.apply(wave.filtered, std::clamp(start, 1.0, last_start(wave)), kClipSamples);
    normalise(window);
    disturb(window);
    append_gain_controlled(window, rows);
  }
}

std::span<const float> BatchMaker::some_noise() {
  const std::span<const float> noise = noises_[draws_.below(noises_.size())];
  return noise.subspan(draws_.below(kNoiseSamples - kClipSamples), kClipSamples);
}

void BatchMaker::disturb(std::vector<float>& window) {
  double steady = draws_.chance(kNoisyShare) ? 0.8 * std::pow(draws_.uniform(), 2) : 0;
  if (draws_.chance(kSwampedShare)) steady = draws_.uniform(1, 4);
  const auto noise = some_noise();
  for (std::size_t i = 0; i < window.size(); ++i)
    window[i] += static_cast<float>(steady) * noise[i];
  if (!draws_.chance(kMovingShare)) return;

  const auto motion = some_noise();
  const double height = draws_.uniform(0, 5);
  const double middle = draws_.uniform(0, kClipSamples);
  const double width = draws_.uniform(0.25, 1.5) * kRateHz;
  for (std::size_t i = 0; i < window.size(); ++i) {
    const double away = (static_cast<double>(i) - middle) / width;
    if (std::abs(away) < 4)
      window[i] += static_cast<float>(height * std::exp(-away * away)) * motion[i];
  }
}

}  // namespace samepulse::lab

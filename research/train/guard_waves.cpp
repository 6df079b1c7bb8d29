#include "train/guard_waves.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/guard/encoder.hpp"
#include "core/session/contact_watch.hpp"
#include "core/signal/pulse_stream.hpp"
#include "train/random_walk.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;
using guard::GainControl;

constexpr double kRateHz = Encoder::kRateHz;
constexpr double kShortestWaveS = 40;
/// The farthest that a pair lies apart. The far ones span more changes of posture.
constexpr double kNearPairS = 600;
constexpr double kFarPairS = 2400;
constexpr double kFarShare = 0.3;
/// A set's windows start up to this far from its middle.
constexpr double kSetReachS = 15;
constexpr std::size_t kPairsOfDisguise = 4;
constexpr std::size_t kClipSamples = kWindowSamples + GainControl::kSpan;
constexpr double kFarDisguiseShare = 0.3;
/// The deviation of the logarithm of a set's speed.
constexpr double kSpeedJitter = 0.02;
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

std::vector<Wave> read_waves(const eval::GuardRecording& recording) {
  std::vector<Wave> waves;
  signal::BandPass filter = Encoder::band_pass();
  signal::PulseCheck check(kRateHz, signal::PulseProbe::kWindowS);
  session::ContactWatch contact;
  signal::PulseStream stream(recording.track.sensor(), check, [&](const auto& sample) {
    if (sample.starts_stretch) {
      waves.push_back({static_cast<const eval::Origin&>(recording), {}, {}, {}});
      filter.reset(sample.value);
    }
    waves.back().raw.push_back(sample.value);
    waves.back().filtered.push_back(static_cast<float>(filter.step(sample.value)));
    // One that has stuck teaches nothing.
    const bool works = contact.says() == session::Wear::on_skin;
    if (recording.track.sensor().others.conductance)
      waves.back().conductances.push_back(works ? contact.conductance() : guard::Conductance{});
  });
  for (std::size_t i = 0; i < recording.track.size(); ++i) {
    const Frame frame = recording.track.frame(i);
    contact.push(frame.time_s, frame.contact);
    stream.push(frame);
  }
  std::erase_if(waves, [](const Wave& wave) {
    return wave.raw.size() < signal::samples_in(kShortestWaveS, kRateHz);
  });
  return waves;
}

WavePicker::WavePicker(std::vector<const Wave*> waves) : waves_(std::move(waves)) {
  std::map<std::size_t, double> samples;
  std::map<std::size_t, std::set<std::size_t>> people;
  for (const Wave* wave : waves_) {
    samples[wave->origin.manifest] += static_cast<double>(wave->raw.size());
    people[wave->origin.manifest].insert(wave->origin.person);
  }
  cumulative_.push_back(0);
  for (const Wave* wave : waves_) {
    const double all = samples[wave->origin.manifest];
    const double weight =
        std::cbrt(all * static_cast<double>(people[wave->origin.manifest].size()));
    cumulative_.push_back(cumulative_.back() +
                          weight * static_cast<double>(wave->raw.size()) / all);
  }
}

std::size_t WavePicker::minutes() const {
  std::size_t samples = 0;
  for (const Wave* wave : waves_) samples += wave->raw.size();
  return 1 + samples / signal::samples_in(60, kRateHz);
}

double WavePicker::share(std::size_t index) const {
  return (cumulative_[index + 1] - cumulative_[index]) / cumulative_.back();
}

const Wave& WavePicker::pick(sim::Draws& draws) const {
  const auto after = std::ranges::upper_bound(cumulative_, draws.uniform(0, cumulative_.back()));
  return *waves_[std::min(static_cast<std::size_t>(after - cumulative_.begin()), waves_.size()) -
                 1];
}

BatchMaker::BatchMaker(const WavePicker& picker, std::uint64_t seed)
    : picker_(picker), draws_(seed, 0) {
  while (noises_.size() < kNoiseKinds) noises_.push_back(make_noise(draws_));
}

EncoderBatch BatchMaker::next() {
  std::multimap<std::size_t, const Wave*> by_manifest;
  while (by_manifest.size() < kPairs) {
    const Wave& wave = picker_.pick(draws_);
    by_manifest.emplace(wave.origin.manifest, &wave);
  }
  EncoderBatch batch;
  std::vector<float> partners;
  Disguise disguise{};
  for (const auto& entry : by_manifest) {
    const Wave& wave = *entry.second;
    if (batch.people.size() % kPairsOfDisguise == 0)
      disguise = draws_.chance(kFarDisguiseShare) ? Disguise::far(draws_) : Disguise::near(draws_);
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

#include "train/guard_fades.hpp"

#include <cmath>

#include "core/guard/encoder.hpp"
#include "train/guard_rehearsal.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;

constexpr std::size_t kMostClips = 6000;
constexpr auto kClipSamples = static_cast<std::size_t>(30 * Encoder::kRateHz);
/// The natural logarithm of how far two blended pulses differ in size.
constexpr double kMostImbalance = 0.6;

constexpr std::size_t kMostSessions = 4000;
/// The shortest and the longest.
constexpr std::pair kLeadS{60.0, 900.0};
constexpr std::pair kFadeS{30.0, 600.0};
constexpr double kTailS = 200;
constexpr double kWindowS = 2;
/// A session is reviewed at every so many windows.
constexpr std::int64_t kReviewEvery = 7;

/// Both people of a rehearsal share it.
std::optional<Disguise> any_disguise(sim::Draws& draws) {
  if (draws.chance(0.5)) return std::nullopt;
  return draws.chance(0.3) ? Disguise::far(draws) : Disguise::near(draws);
}

/// Of a typical size of 1, whatever its bursts.
std::vector<float> clip_of(const Wave& wave, const Disguise& disguise, sim::Draws& draws) {
  const double start = draws.uniform(1, static_cast<double>(wave.filtered.size() - kClipSamples));
  std::vector<float> clip = disguise.apply(wave.filtered, start, kClipSamples);
  normalise(clip);
  return clip;
}

Sides::Rows summaries(const std::vector<float>& clip, const nn::Model& model) {
  Encoder encoder(model);
  Sides::Rows rows;
  for (const float value : clip) {
    if (encoder.push(value)) rows.emplace_back(encoder.summary().begin(), encoder.summary().end());
  }
  return rows;
}

/// Longer ones are likelier.
double any_length_s(std::pair<double, double> range, sim::Draws& draws) {
  return range.first * std::pow(range.second / range.first, std::sqrt(draws.uniform()));
}

/// The reviews that `counts` keeps, given the time of each and its point.
Sides::Rows reviews(signal::Values values, const nn::Model& model, auto counts) {
  Sides::Rows rows;
  play(values, model, [&](const guard::Timeline& timeline, std::int64_t count) {
    if (count % kReviewEvery != 0) return;
    guard::FadeFeatures features{};
    const auto point = timeline.review_fade(features);
    if (point && counts(count, *point)) rows.emplace_back(features.begin(), features.end());
  });
  return rows;
}

Sides rehearse_fade(const WavePicker& picker, const nn::Model& model, sim::Draws& draws) {
  const Wave& wave = picker.pick(draws);
  const Wave* stranger = stranger_to(wave, picker, draws);
  if (stranger == nullptr) return {};
  const std::optional<Disguise> disguise = any_disguise(draws);
  const auto samples = [](double seconds) { return signal::samples_in(seconds, Encoder::kRateHz); };
  std::size_t lead = samples(any_length_s(kLeadS, draws));
  std::size_t fade = samples(any_length_s(kFadeS, draws));
  const std::vector<double> own = excerpt(wave, disguise, lead + fade + samples(kTailS), draws);
  std::vector<double> faded = excerpt(*stranger, disguise, fade + samples(kTailS), draws);
  fade = std::min({fade, own.size() * 2 / 3, faded.size() * 2 / 3});
  lead = std::min(lead, own.size() - fade);
  for (std::size_t i = 0; i < fade; ++i)
    faded[i] =
        std::lerp(own[lead + i], faded[i], static_cast<double>(i) / static_cast<double>(fade));
  faded.insert(faded.begin(), own.begin(), own.begin() + static_cast<std::ptrdiff_t>(lead));

  const auto strangers_share = [&](std::int64_t window) {
    const double sample = static_cast<double>(window) * kWindowS * Encoder::kRateHz;
    return (sample - static_cast<double>(lead)) / static_cast<double>(fade);
  };
  const auto spans_the_fade = [&](std::int64_t now, guard::ChangePoint point) {
    return strangers_share(point.before) < 0.6 && strangers_share(point.from) > 0.3 &&
           strangers_share(now) > 0.8;
  };
  return {reviews(faded, model, spans_the_fade),
          reviews(own, model, [](auto&&...) { return true; })};
}

}  // namespace

std::vector<float> blend_pairs(const WavePicker& picker, const nn::Model& encoder,
                               const TrainSettings& settings) {
  const auto rehearse = [&](sim::Draws& draws, Sides& sides) {
    const Wave& wave = picker.pick(draws);
    const Wave* stranger = stranger_to(wave, picker, draws);
    if (stranger == nullptr) return;
    const Disguise disguise = any_disguise(draws).value_or(Disguise{});
    const std::vector<float> own = clip_of(wave, disguise, draws);
    std::vector<float> both = clip_of(*stranger, disguise, draws);
    both.resize(std::min(both.size(), own.size()));
    const auto size = static_cast<float>(std::exp(draws.uniform(-kMostImbalance, kMostImbalance)));
    for (std::size_t i = 0; i < both.size(); ++i) both[i] = own[i] + size * both[i];
    sides = {summaries(both, encoder), summaries(own, encoder)};
  };
  return rehearse_pairs(picker, kMostClips, settings, "Blending pulses", rehearse);
}

std::vector<float> fade_pairs(const WavePicker& picker, const nn::Model& model,
                              const TrainSettings& settings) {
  return rehearse_pairs(
      picker, kMostSessions, settings, "Rehearsing fades",
      [&](sim::Draws& draws, Sides& sides) { sides = rehearse_fade(picker, model, draws); });
}

}  // namespace samepulse::lab

#include "core/match/timing_features.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

using signal::Samples;

constexpr double kShortestS = 5;

/// Of two standardised waves, with the second moved earlier by `lag` samples.
float correlation_at(Samples first, Samples second, std::ptrdiff_t lag) {
  const auto skipped = static_cast<std::size_t>(std::abs(lag));
  if (skipped >= first.size()) return 0;
  const float product = lag >= 0 ? signal::dot(first, second.subspan(skipped))
                                 : signal::dot(first.subspan(skipped), second);
  return product / static_cast<float>(first.size() - skipped);
}

struct Alignment {
  std::ptrdiff_t lag = 0;
  /// At the peak between the whole lags.
  float correlation = 0;
  /// From `lag` to that peak.
  float offset = 0;
};

Alignment align(Samples first, Samples second, std::ptrdiff_t centre, std::ptrdiff_t reach) {
  Alignment best{centre, -INFINITY};
  for (std::ptrdiff_t lag = centre - reach; lag <= centre + reach; ++lag) {
    const float correlation = correlation_at(first, second, lag);
    if (correlation > best.correlation) best = {lag, correlation};
  }
  const float before = correlation_at(first, second, best.lag - 1);
  const float after = correlation_at(first, second, best.lag + 1);
  best.offset = static_cast<float>(signal::peak_offset(before, best.correlation, after));
  best.correlation += best.offset * (after - before) / 4;
  return best;
}

}  // namespace

TimingFeatures::TimingFeatures()
    : check_(kTimingRateHz, kAttemptS), spectrum_(PulsePhase::kSpectrumSize), scratch_(kScratch) {
  features_.reserve(kCountWithShapes);
}

std::optional<signal::PulseEvidence> TimingFeatures::load(const signal::Trace& trace,
                                                          Stretch stretch, PulsePhase& side,
                                                          double least_liveness) {
  std::optional<signal::PulseEvidence> best;
  Samples best_raw;
  for (std::size_t channel = 0; channel < trace.sensor().channels; ++channel) {
    const Samples raw = stretch.of(trace.channel(channel));
    if (raw.empty()) continue;
    const auto evidence = check_.judge(raw, least_liveness);
    if (best && evidence.strength <= best->strength) continue;
    best = evidence;
    best_raw = raw;
  }
  if (best)
    side.load(best_raw, best->is_inverted(trace.sensor().polarity), spectrum_,
              scratch_floats<PulsePhase::kScratch>());
  return best;
}

/// Returns the heart rate that suits both sides best, in Hz.
float TimingFeatures::describe_rates() {
  const Samples first = token_.rate_support();
  const Samples second = wearable_.rate_support();
  std::size_t joint = first.size() - 1;
  for (std::size_t bin = 0; bin < first.size(); ++bin) {
    if (first[bin] + second[bin] > first[joint] + second[joint]) joint = bin;
  }
  const auto own_share = [joint](Samples support) {
    return support[joint] / (std::ranges::max(support) + 1e-30F);
  };
  const float beat_hz = static_cast<float>(joint) * PulsePhase::kBinHz;
  add(std::log(beat_hz));
  add(fisher_z(signal::cosine_similarity(first, second)));
  add(std::min(own_share(first), own_share(second)));
  return beat_hz;
}

void TimingFeatures::describe_side(const PulsePhase& side, const signal::PulseEvidence& evidence) {
  add(log_noise(side.median_noise()));
  add(fisher_z(static_cast<float>(evidence.shape_agreement)));
  add(fisher_z(static_cast<float>(evidence.periodicity)));
  add(std::log(std::ranges::max(side.rate_support()) + 0.001F));
}

std::optional<Comparison> TimingFeatures::compare(const signal::Trace& token,
                                                  const signal::Trace& wearable,
                                                  std::size_t cells) {
  const Stretch stretch = longest_overlap(token, wearable, {0, cells});
  if (stretch.count < signal::samples_in(kShortestS, kTimingRateHz)) return std::nullopt;
  const auto wearable_evidence = load(wearable, stretch, wearable_, signal::Liveness::kAlive);
  // A camera's noise can hide a heart's signs of life. Keeping time with a living pulse is one.
  const bool beside_life = wearable_evidence && wearable_evidence->unmistakable();
  const auto token_evidence = load(
      token, stretch, token_, beside_life ? signal::Liveness::kDoubtful : signal::Liveness::kAlive);
  if (!token_evidence || !wearable_evidence) return std::nullopt;

  features_.clear();
  const double seconds = static_cast<double>(stretch.count) / kTimingRateHz;
  add(std::log(static_cast<float>(seconds)));
  add(10 / seconds);
  const double beat_hz = describe_rates();
  shared_features_ = features_.size();
  const auto reach = static_cast<std::ptrdiff_t>(kLargestLagS * kTimingRateHz);
  const Alignment waves = align(token_.wave(), wearable_.wave(), 0, reach);
  const double lag_s = static_cast<double>(waves.lag) / kTimingRateHz;
  pair_ = {*token_evidence, *wearable_evidence,
           seconds,         beat_hz,
           lag_s,           lag_s + waves.offset / kTimingRateHz,
           stretch};
  return realign(0);
}

Comparison TimingFeatures::realign(std::ptrdiff_t beats_late) {
  Comparison comparison = pair_;
  features_.resize(shared_features_);
  const double beat_hz = pair_.beat_hz;
  const std::ptrdiff_t period = std::lround(kTimingRateHz / beat_hz);
  const std::ptrdiff_t lag = std::lround(pair_.lag_s * kTimingRateHz);
  const std::ptrdiff_t late =
      std::lround(static_cast<double>(beats_late) * kTimingRateHz / beat_hz);
  const Alignment waves = align(token_.wave(), wearable_.wave(), lag + late, late == 0 ? 0 : 3);
  const Alignment slopes = align(token_.slope(), wearable_.slope(), waves.lag, 3);
  std::pair<float, std::ptrdiff_t> out_of_step{-1, 0};
  add(std::abs(pair_.lag_s));
  add(std::abs(pair_.lag_s) * beat_hz);
  add(static_cast<double>(std::abs(lag + slopes.lag - waves.lag)) / kTimingRateHz);
  for (const auto& [part, best] :
       {std::pair(&PulsePhase::wave, waves), std::pair(&PulsePhase::slope, slopes)}) {
    add(fisher_z(best.correlation));
    // Whole beats out of step, the shapes still agree, and the variability doesn't.
    for (const std::ptrdiff_t beats : {1, 2}) {
      const auto at = [&, of = part](std::ptrdiff_t centre) {
        return align((token_.*of)(), (wearable_.*of)(), centre, 2).correlation;
      };
      const float later = at(best.lag + beats * period);
      const float earlier = at(best.lag - beats * period);
      add(fisher_z(best.correlation) - fisher_z((later + earlier) / 2));
      if (part == &PulsePhase::slope)
        out_of_step = std::max({out_of_step, {later, beats}, {earlier, -beats}});
    }
  }

  const auto scratch = scratch_floats<PulsePhase::kScratch>();
  token_.demodulate(static_cast<float>(beat_hz), -waves.lag / 2, scratch);
  wearable_.demodulate(static_cast<float>(beat_hz), waves.lag - waves.lag / 2, scratch);
  describe_side(clear(), token_is_clearer() ? pair_.token : pair_.wearable);
  describe_side(noisy(), token_is_clearer() ? pair_.wearable : pair_.token);
  PhaseAgreement agreement(clear().moments(), noisy().moments(),
                           std::span(scratch_).first<PhaseAgreement::kScratch>(), features_);
  agreement.describe();
  comparison.token_noise = token_.median_noise();
  comparison.wearable_noise = wearable_.median_noise();
  comparison.likeness = slopes.correlation;
  comparison.gain_out_of_step = fisher_z(out_of_step.first) - fisher_z(slopes.correlation);
  comparison.beats_out_of_step = out_of_step.second;
  comparison.variability_s = agreement.variability_turns() / beat_hz;
  comparison.features = features_;
  return comparison;
}

std::span<const float> TimingFeatures::with_shapes() {
  features_.resize(kCount);
  describe_shapes(clear(), noisy(), features_);
  return features_;
}

Lead TimingFeatures::lead_in_step() {
  return match::lead_in_step(token_.slope(), wearable_.slope(), pair_.lag_s, pair_.beat_hz,
                             scratch_floats<kDelayScratch>());
}

void TimingFeatures::wipe() {
  check_.wipe();
  token_.wipe();
  wearable_.wipe();
  signal::wipe(scratch_, features_);
  pair_ = {};
}

}  // namespace samepulse::match

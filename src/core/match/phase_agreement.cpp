#include "core/match/phase_agreement.hpp"

#include <algorithm>
#include <numbers>

namespace samepulse::match {
namespace {

using Phasors = std::span<const Phasor>;

constexpr float kTiny = 1e-20F;

float length(Phasor value) {
  return std::sqrt(std::norm(value));
}

/// Spreads out the values near 1, where the evidence is.
float closeness_short_by(float shortfall) {
  return -std::log(std::max(shortfall, 0.0F) + 2e-4F);
}

float closeness(float locking) {
  return closeness_short_by(1 - locking);
}

/// The weighted mean of the phase difference as a phasor, whose length is the phase locking value.
Phasor mean_difference(Phasors first, Phasors second) {
  Phasor sum;
  float weights = kTiny;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const Phasor difference = first[i] * std::conj(second[i]);
    sum += difference;
    weights += length(difference);
  }
  return sum / weights;
}

float locking(Phasors first, Phasors second) {
  return length(mean_difference(first, second));
}

/// The `closeness` of their locking. Pulses in step come so near 1 that a float would lose the
/// rest, so this sums what each moment falls short by.
float closeness_of(Phasors first, Phasors second) {
  const Phasor back = std::conj(unit(mean_difference(first, second)));
  float shortfall = kTiny;
  float weights = kTiny;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Phasor difference = first[i] * std::conj(second[i]) * back;
    shortfall += length(difference) - difference.real();
    weights += length(difference);
  }
  return closeness_short_by(shortfall / weights);
}

/// The length of the phasors' sum, each turned back by a steady beat.
float sum_at(Phasors phasors, float radians_per_moment) {
  // The step less 1, since the rounding of its length would grow with each moment.
  const Phasor half = std::polar(1.0F, radians_per_moment / 2);
  const Phasor change(-2 * half.imag() * half.imag(), 2 * half.imag() * half.real());
  Phasor sum;
  for (const Phasor& phasor : phasors) sum = (sum + phasor) + sum * change;
  return length(sum);
}

/// The locking of weighted phasors to the steady beat that suits them best.
float steady_locking(Phasors phasors) {
  float weights = kTiny;
  for (const Phasor& phasor : phasors) weights += length(phasor);
  std::pair best{0.0F, 0.0F};
  const auto try_rate = [&](float rate) { best = std::max(best, {sum_at(phasors, rate), rate}); };
  // A grid over ±0.08 Hz at half the spectral resolution, and then ever finer around its best.
  float spacing = std::numbers::pi_v<float> / static_cast<float>(phasors.size());
  const int reach = 1 + static_cast<int>(phasors.size() / 25);
  for (int i = -reach; i <= reach; ++i) try_rate(static_cast<float>(i) * spacing);
  for (int round = 0; round < 2; ++round) {
    spacing /= 3;
    const auto [at, rate] = best;
    const auto offset = static_cast<float>(
        signal::peak_offset(sum_at(phasors, rate - spacing), at, sum_at(phasors, rate + spacing)));
    try_rate(rate + 2 * spacing * offset);
  }
  return best.first / weights;
}

}  // namespace

PhaseAgreement::PhaseAgreement(std::span<const Moment> clear, std::span<const Moment> noisy,
                               std::span<Phasor, kScratch> scratch, std::vector<float>& features)
    : clear_(clear),
      noisy_(noisy),
      features_(features),
      first_(scratch.first(clear.size())),
      second_(scratch.subspan(kMostMoments, clear.size())),
      work_(scratch.last(clear.size())) {}

void PhaseAgreement::describe() {
  // First with nearly even weights, and then trusting mostly the moments that are clean on both
  // sides.
  weigh(Phase::coarse, 1);
  describe_locking();
  describe_rate_changes(8);
  describe_rate_changes(14);
  weigh(Phase::fine, 0.02F);
  describe_locking();
  describe_rate_changes(3);
  describe_rate_changes(6);
  describe_rate_changes(12);
  describe_residuals();
  describe_short_windows();
  describe_harmonics(clear_, noisy_);
  describe_harmonics(noisy_, clear_);
}

float PhaseAgreement::variability_turns() const {
  return std::sqrt(-2 * std::log(std::clamp(clear_steadiness_, kTiny, 1.0F))) /
         (2 * std::numbers::pi_v<float>);
}

void PhaseAgreement::weigh(Phase phase, float noise_floor) {
  const auto of = [phase](const Moment& moment) {
    return phase == Phase::fine ? moment.fine : moment.coarse();
  };
  float sum = 0;
  float squares = kTiny;
  for (std::size_t i = 0; i < clear_.size(); ++i) {
    const float noise = noise_floor + clear_[i].noise + noisy_[i].noise;
    const float weight = clear_[i].calm * noisy_[i].calm / (noise * std::sqrt(noise));
    first_[i] = std::sqrt(weight) * of(clear_[i]);
    second_[i] = std::sqrt(weight) * of(noisy_[i]);
    sum += weight;
    squares += weight * weight;
  }
  add(std::log(sum * sum / squares + 1));
}

void PhaseAgreement::describe_locking() {
  const Phasors first = first_;
  const Phasors second = second_;
  const float together = closeness_of(first, second);
  add(together);
  // The same two pulses, some seconds out of step, share their rate and no variability.
  for (const std::size_t shift : {4, 8}) {
    add(together -
        closeness((locking(first.subspan(shift), second) + locking(first, second.subspan(shift))) /
                  2));
  }
  for (const Phasors side : {first, second}) {
    for (std::size_t i = 0; i < side.size(); ++i) work_[i] = side[i] * length(side[i]);
    const float steadiness = steady_locking(work_);
    if (side.data() == first.data()) clear_steadiness_ = steadiness;
    add(together - closeness(steadiness));
  }
  // What a difference of rates would explain.
  for (std::size_t i = 0; i < first.size(); ++i) work_[i] = first[i] * std::conj(second[i]);
  add(closeness(steady_locking(work_)) - together);
}

/// Compares how far each pulse runs ahead of its mean rate over `span` moments.
void PhaseAgreement::describe_rate_changes(std::size_t span) {
  const Phasor first_mean = std::conj(unit(mean_difference(first_.subspan(span), first_)));
  const Phasor second_mean = std::conj(unit(mean_difference(second_.subspan(span), second_)));
  // The sine of half the angle grows over the whole half turn, and tames a slip of the phase.
  const auto advance = [span](Phasors side, std::size_t i, Phasor mean) {
    return unit(1.0F + unit(side[i + span] * std::conj(side[i])) * mean).imag();
  };
  float weights = kTiny;
  float product = 0;
  float first_square = 0;
  float second_square = 0;
  for (std::size_t i = 0; i + span < first_.size(); ++i) {
    const float weight = std::min(std::norm(first_[i]), std::norm(first_[i + span]));
    const float a = advance(first_, i, first_mean);
    const float b = advance(second_, i, second_mean);
    weights += weight;
    product += weight * a * b;
    first_square += weight * a * a;
    second_square += weight * b * b;
  }
  const auto log_mean = [weights](float sum) {
    return std::log(std::max(sum, 0.0F) / weights + 1e-5F);
  };
  const float apart = log_mean(first_square + second_square - 2 * product);
  add(std::atanh(0.995F * product / (std::sqrt(first_square) * std::sqrt(second_square) + kTiny)));
  add(apart);
  add(log_mean(first_square) - apart);
  add(log_mean(second_square) - apart);
}

/// The phase difference around its mean, by measures that a few bad moments can't spoil.
void PhaseAgreement::describe_residuals() {
  const Phasor back = std::conj(unit(mean_difference(first_, second_)));
  constexpr std::array kWidths{0.08F, 0.25F, 0.7F};
  std::array<float, kWidths.size()> near{};
  float surprise = 0;
  float weights = kTiny;
  for (std::size_t i = 0; i < clear_.size(); ++i) {
    const float square = std::norm(clear_[i].fine * std::conj(noisy_[i].fine) * back - 1.0F);
    const float weight = clear_[i].calm * noisy_[i].calm;
    for (std::size_t k = 0; k < kWidths.size(); ++k)
      near[k] += weight / (1 + square / (kWidths[k] * kWidths[k]));
    surprise += weight * std::log1p(square / (0.01F + clear_[i].noise + noisy_[i].noise));
    weights += weight;
  }
  for (const float share : near) add(share / weights);
  add(std::log(surprise / weights + 0.01F));
}

/// Agreement within windows of 4 s, where a slip of the phase elsewhere doesn't count.
void PhaseAgreement::describe_short_windows() {
  constexpr std::size_t kWindow = 16;
  constexpr std::size_t kHop = 4;
  std::array<float, kMostMoments / kHop> room{};
  const auto values = std::span(room).first((first_.size() - kWindow) / kHop + 1);
  float gain = 0;
  float best_gain = 0;
  for (std::size_t start = 0; start + kWindow <= first_.size(); start += kHop) {
    const auto first = first_.subspan(start, kWindow);
    const auto second = second_.subspan(start, kWindow);
    const float together = closeness_of(first, second);
    const float shifted =
        closeness((locking(first.subspan(4), second) + locking(first, second.subspan(4))) / 2);
    values[start / kHop] = together;
    gain += together - shifted;
    best_gain = std::max(best_gain, together - shifted);
  }
  add(gain / static_cast<float>(values.size()));
  add(best_gain);
  add(signal::median(values));
  add(std::ranges::max(values));
}

/// The share of each of one side's harmonics that follows the other's phase: a matched filter.
void PhaseAgreement::describe_harmonics(std::span<const Moment> guide,
                                        std::span<const Moment> follower) {
  std::array<Phasor, kHarmonics> sums{};
  std::array<float, kHarmonics> energies{};
  float weights = 0;
  for (std::size_t i = 0; i < guide.size(); ++i) {
    const float weight = guide[i].calm * follower[i].calm / (0.2F + guide[i].noise);
    Phasor back = weight;
    for (std::size_t k = 0; k < kHarmonics; ++k) {
      back *= std::conj(guide[i].fine);
      sums[k] += follower[i].harmonics[k] * back;
      energies[k] += weight * std::norm(follower[i].harmonics[k]);
    }
    weights += weight;
  }
  for (std::size_t k = 0; k < kHarmonics; ++k)
    add(closeness(std::norm(sums[k]) / (weights * energies[k] + kTiny)));
}

}  // namespace samepulse::match

#include "core/match/phase_agreement.hpp"

#include <algorithm>
#include <numbers>

#include "core/match/matcher.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::match {
namespace {

using Phasors = std::span<const Phasor>;

constexpr auto kMostMoments = static_cast<std::size_t>(kAttemptS * kMomentRateHz);
constexpr double kTiny = 1e-20;

double length(Phasor value) {
  return std::sqrt(std::norm(value));
}

/// Spreads out the values near 1, where the evidence is.
double closeness(double locking) {
  return -std::log(std::max(1 - locking, 0.0) + 2e-4);
}

/// The weighted mean of the phase difference as a phasor, whose length is the phase locking value.
Phasor mean_difference(Phasors first, Phasors second) {
  Phasor sum;
  double weights = kTiny;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const Phasor difference = first[i] * std::conj(second[i]);
    sum += difference;
    weights += length(difference);
  }
  return sum / weights;
}

double locking(Phasors first, Phasors second) {
  return length(mean_difference(first, second));
}

/// The locking of weighted phasors to the steady beat that suits them best.
double steady_locking(Phasors phasors) {
  const auto sum_at = [phasors](double radians_per_moment) {
    const Phasor step = std::polar(1.0, -radians_per_moment);
    Phasor sum;
    for (const Phasor& phasor : phasors) sum = sum * std::conj(step) + phasor;
    return length(sum);
  };
  double weights = kTiny;
  for (const Phasor& phasor : phasors) weights += length(phasor);
  // A grid over ±0.08 Hz at half the spectral resolution, and then ever finer around its best.
  double spacing = std::numbers::pi / static_cast<double>(phasors.size());
  const int reach = 1 + static_cast<int>(phasors.size() / 25);
  std::pair best{0.0, 0.0};
  for (int i = -reach; i <= reach; ++i) best = std::max(best, {sum_at(i * spacing), i * spacing});
  for (int round = 0; round < 2; ++round) {
    spacing /= 3;
    const double centre =
        best.second + spacing *
                          signal::peak_offset(sum_at(best.second - spacing), best.first,
                                              sum_at(best.second + spacing)) *
                          2;
    best = std::max(best, {sum_at(centre), centre});
  }
  return best.first / weights;
}

}  // namespace

PhaseAgreement::PhaseAgreement() {
  for (auto* phasors : {&first_, &second_, &scratch_}) phasors->reserve(kMostMoments);
  values_.reserve(kMostMoments);
}

void PhaseAgreement::describe(std::span<const Moment> clear, std::span<const Moment> noisy,
                              std::vector<float>& features) {
  clear_ = clear;
  noisy_ = noisy;
  features_ = &features;

  // First with nearly even weights, and then trusting mostly the moments that are clean on both
  // sides.
  weigh(&Moment::coarse, 1);
  describe_locking();
  describe_rate_changes(8);
  describe_rate_changes(14);
  weigh(&Moment::fine, 0.02);
  describe_locking();
  describe_rate_changes(3);
  describe_rate_changes(6);
  describe_rate_changes(12);
  describe_residuals();
  describe_short_windows();
  describe_harmonics(clear, noisy);
  describe_harmonics(noisy, clear);
}

double PhaseAgreement::variability_turns() const {
  return std::sqrt(-2 * std::log(std::clamp(clear_steadiness_, kTiny, 1.0))) /
         (2 * std::numbers::pi);
}

void PhaseAgreement::weigh(Phasor Moment::* phase, double noise_floor) {
  first_.clear();
  second_.clear();
  double sum = 0;
  double squares = kTiny;
  for (std::size_t i = 0; i < clear_.size(); ++i) {
    const double noise = noise_floor + clear_[i].noise + noisy_[i].noise;
    const double weight = clear_[i].calm * noisy_[i].calm / (noise * std::sqrt(noise));
    first_.push_back(std::sqrt(weight) * (clear_[i].*phase));
    second_.push_back(std::sqrt(weight) * (noisy_[i].*phase));
    sum += weight;
    squares += weight * weight;
  }
  add(std::log(sum * sum / squares + 1));
}

void PhaseAgreement::describe_locking() {
  const Phasors first = first_;
  const Phasors second = second_;
  const double together = closeness(locking(first, second));
  add(together);
  // The same two pulses, some seconds out of step, share their rate and no variability.
  for (const std::size_t shift : {4, 8}) {
    add(together -
        closeness((locking(first.subspan(shift), second) + locking(first, second.subspan(shift))) /
                  2));
  }
  for (const Phasors side : {first, second}) {
    scratch_.clear();
    for (const Phasor& phasor : side) scratch_.push_back(phasor * length(phasor));
    const double steadiness = steady_locking(scratch_);
    if (side.data() == first.data()) clear_steadiness_ = steadiness;
    add(together - closeness(steadiness));
  }
  // What a difference of rates would explain.
  for (std::size_t i = 0; i < first.size(); ++i) scratch_[i] = first[i] * std::conj(second[i]);
  add(closeness(steady_locking(scratch_)) - together);
}

/// Compares how far each pulse runs ahead of its mean rate over `span` moments.
void PhaseAgreement::describe_rate_changes(std::size_t span) {
  const Phasor first_mean = std::conj(unit(mean_difference(Phasors(first_).subspan(span), first_)));
  const Phasor second_mean =
      std::conj(unit(mean_difference(Phasors(second_).subspan(span), second_)));
  // The sine of half the angle grows over the whole half turn, and tames a slip of the phase.
  const auto advance = [span](Phasors side, std::size_t i, Phasor mean) {
    return unit(1.0 + unit(side[i + span] * std::conj(side[i])) * mean).imag();
  };
  double weights = kTiny;
  double product = 0;
  double first_square = 0;
  double second_square = 0;
  for (std::size_t i = 0; i + span < first_.size(); ++i) {
    const double weight = std::min(std::norm(first_[i]), std::norm(first_[i + span]));
    const double a = advance(first_, i, first_mean);
    const double b = advance(second_, i, second_mean);
    weights += weight;
    product += weight * a * b;
    first_square += weight * a * a;
    second_square += weight * b * b;
  }
  const auto log_mean = [weights](double sum) {
    return std::log(std::max(sum, 0.0) / weights + 1e-5);
  };
  const double apart = log_mean(first_square + second_square - 2 * product);
  add(std::atanh(0.995 * product / (std::sqrt(first_square * second_square) + kTiny)));
  add(apart);
  add(log_mean(first_square) - apart);
  add(log_mean(second_square) - apart);
}

/// The phase difference around its mean, by measures that a few bad moments can't spoil.
void PhaseAgreement::describe_residuals() {
  const Phasor back = std::conj(unit(mean_difference(first_, second_)));
  constexpr std::array kWidths{0.08, 0.25, 0.7};
  std::array<double, kWidths.size()> near{};
  double surprise = 0;
  double weights = kTiny;
  for (std::size_t i = 0; i < clear_.size(); ++i) {
    const double square = std::norm(clear_[i].fine * std::conj(noisy_[i].fine) * back - 1.0);
    const double weight = clear_[i].calm * noisy_[i].calm;
    for (std::size_t k = 0; k < kWidths.size(); ++k)
      near[k] += weight / (1 + square / (kWidths[k] * kWidths[k]));
    surprise += weight * std::log1p(square / (0.01 + clear_[i].noise + noisy_[i].noise));
    weights += weight;
  }
  for (const double share : near) add(share / weights);
  add(std::log(surprise / weights + 0.01));
}

/// Agreement within windows of 4 s, where a slip of the phase elsewhere doesn't count.
void PhaseAgreement::describe_short_windows() {
  constexpr std::size_t kWindow = 16;
  values_.clear();
  double gain = 0;
  double best_gain = 0;
  for (std::size_t start = 0; start + kWindow <= first_.size(); start += 4) {
    const auto first = Phasors(first_).subspan(start, kWindow);
    const auto second = Phasors(second_).subspan(start, kWindow);
    const double together = closeness(locking(first, second));
    const double shifted =
        closeness((locking(first.subspan(4), second) + locking(first, second.subspan(4))) / 2);
    values_.push_back(together);
    gain += together - shifted;
    best_gain = std::max(best_gain, together - shifted);
  }
  add(gain / static_cast<double>(values_.size()));
  add(best_gain);
  add(signal::median(values_));
  add(std::ranges::max(values_));
}

/// The share of each of one side's harmonics that follows the other's phase: a matched filter.
void PhaseAgreement::describe_harmonics(std::span<const Moment> guide,
                                        std::span<const Moment> follower) {
  std::array<Phasor, kHarmonics> sums{};
  std::array<double, kHarmonics> energies{};
  double weights = 0;
  for (std::size_t i = 0; i < guide.size(); ++i) {
    const double weight = guide[i].calm * follower[i].calm / (0.2 + guide[i].noise);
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

void PhaseAgreement::wipe() {
  signal::wipe(first_, second_, scratch_, values_);
  clear_steadiness_ = 1;
}

}  // namespace samepulse::match

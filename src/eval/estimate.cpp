#include "eval/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace samepulse::eval {
namespace {

constexpr std::size_t kResamples = 1000;

double weight(const Observation& observation, std::span<const double> draws) {
  return draws[observation.person] * (observation.other ? draws[*observation.other] : 1);
}

/// The rule of three.
double most_unseen_rate(const Observations& observations) {
  double out_of = 0;
  for (const Observation& observation : observations) out_of += observation.out_of;
  return 3 / out_of;
}

}  // namespace

Estimate bootstrap(std::size_t people, const Statistic& statistic) {
  std::vector<double> draws(people, 1);
  Estimate estimate{statistic(draws)};
  if (!estimate.value || people < 2) return estimate;

  std::mt19937_64 random(people);
  std::vector<double> values;
  for (std::size_t i = 0; i < kResamples; ++i) {
    std::ranges::fill(draws, 0);
    for (std::size_t drawn = 0; drawn < people; ++drawn) ++draws[random() % people];
    if (const auto value = statistic(draws)) values.push_back(*value);
  }
  if (values.empty()) return estimate;
  std::ranges::sort(values);
  const std::size_t tail = values.size() / 40;
  estimate.interval = {values[tail], values[values.size() - 1 - tail]};
  return estimate;
}

Estimate ratio(std::size_t people, const Observations& observations) {
  return bootstrap(people, [&](std::span<const double> draws) -> std::optional<double> {
    double sum = 0;
    double out_of = 0;
    for (const Observation& observation : observations) {
      sum += weight(observation, draws) * observation.value;
      out_of += weight(observation, draws) * observation.out_of;
    }
    return out_of > 0 ? std::optional(sum / out_of) : std::nullopt;
  });
}

Estimate error_rate(std::size_t people, const Observations& observations) {
  Estimate estimate = ratio(people, observations);
  if (estimate.value == 0) estimate.interval = {0, most_unseen_rate(observations)};
  return estimate;
}

Estimate proportion(std::size_t people, const Observations& observations) {
  Estimate estimate = ratio(people, observations);
  const double unseen = std::min(most_unseen_rate(observations), 1.0);
  if (estimate.value == 0) estimate.interval = {0, unseen};
  if (estimate.value == 1) estimate.interval = {1 - unseen, 1};
  return estimate;
}

Estimate median(std::size_t people, Observations observations) {
  std::ranges::sort(observations, {}, &Observation::value);
  return bootstrap(people, [&](std::span<const double> draws) -> std::optional<double> {
    double total = 0;
    for (const Observation& observation : observations) total += weight(observation, draws);
    double below = 0;
    for (const Observation& observation : observations) {
      below += weight(observation, draws);
      if (2 * below > total) return observation.value;
    }
    return std::nullopt;
  });
}

Estimate ratio_of(std::size_t person, const Observations& observations) {
  Observations own;
  for (const Observation& observation : observations) {
    if (observation.person == person) own.push_back({0, observation.value, observation.out_of});
  }
  return ratio(1, own);
}

std::vector<OperatingPoint> error_curve(std::vector<double> genuine, std::vector<double> impostor) {
  if (genuine.empty() || impostor.empty()) return {};
  std::ranges::sort(genuine);
  std::ranges::sort(impostor);
  std::vector<double> thresholds;
  std::ranges::merge(genuine, impostor, std::back_inserter(thresholds));
  thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());

  const auto share_up_to = [](const std::vector<double>& scores, double threshold) {
    return static_cast<double>(std::ranges::upper_bound(scores, threshold) - scores.begin()) /
           static_cast<double>(scores.size());
  };
  std::vector<OperatingPoint> curve{{-HUGE_VAL, 1, 0}};
  for (const double threshold : thresholds) {
    curve.push_back(
        {threshold, 1 - share_up_to(impostor, threshold), share_up_to(genuine, threshold)});
  }
  return curve;
}

double equal_error_rate(std::span<const OperatingPoint> curve) {
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const double before = curve[i - 1].false_accepts - curve[i - 1].false_rejects;
    const double after = curve[i].false_accepts - curve[i].false_rejects;
    if (after <= 0)
      return std::lerp(curve[i - 1].false_accepts, curve[i].false_accepts,
                       before / (before - after));
  }
  return 0.5;
}

double area_under_roc(std::span<const OperatingPoint> curve) {
  double area = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    area += (curve[i - 1].false_accepts - curve[i].false_accepts) *
            (1 - (curve[i - 1].false_rejects + curve[i].false_rejects) / 2);
  }
  return area;
}

}  // namespace samepulse::eval

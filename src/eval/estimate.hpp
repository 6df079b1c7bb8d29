#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace samepulse::eval {

struct Interval {
  double low = 0;
  double high = 0;
};

/// A figure, empty when there were no trials, with a 95% interval that resamples people.
struct Estimate {
  std::optional<double> value;
  std::optional<Interval> interval{};
};

struct Observation {
  std::size_t person = 0;
  double value = 0;
  /// What the value is out of: a trial, or some hours.
  double out_of = 1;
  /// The stranger in a trial of two people, who is resampled too.
  std::optional<std::size_t> other{};
};
using Observations = std::vector<Observation>;

/// A statistic of how many times each person was drawn.
using Statistic = std::function<std::optional<double>(std::span<const double> draws)>;
Estimate bootstrap(std::size_t people, const Statistic& statistic);

/// The sum of the values over the sum of what they are out of.
Estimate ratio(std::size_t people, const Observations& observations);
/// The same for counts of errors. Resampling no errors shows nothing, so the interval then reaches
/// to 3 / N, which holds for independent trials.
Estimate error_rate(std::size_t people, const Observations& observations);
/// The same for a share of trials, which may be all of them as well as none.
Estimate proportion(std::size_t people, const Observations& observations);
Estimate median(std::size_t people, Observations observations);

/// The plain ratio of one person's observations.
Estimate ratio_of(std::size_t person, const Observations& observations);

struct OperatingPoint {
  double threshold = 0;
  double false_accepts = 0;
  double false_rejects = 0;
};

/// The error rates of accepting scores above each threshold, from accepting all to accepting none.
std::vector<OperatingPoint> error_curve(std::vector<double> genuine, std::vector<double> impostor);
double equal_error_rate(std::span<const OperatingPoint> curve);
double area_under_roc(std::span<const OperatingPoint> curve);

}  // namespace samepulse::eval

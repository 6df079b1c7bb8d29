#include "core/guard/local_outlier_factor.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/guard/distances.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::guard {
namespace {

constexpr float kUnknown = -1;
/// Far more than the sums' rounding, as a share.
constexpr double kRounding = 1e-4;

std::size_t padded(std::size_t count) {
  return (count + distances::kRowStep - 1) / distances::kRowStep * distances::kRowStep;
}

}  // namespace

LocalOutlierFactor::LocalOutlierFactor(std::size_t dimensions, std::size_t capacity,
                                       std::size_t neighbours)
    : dimensions_(dimensions),
      capacity_(capacity),
      stride_(padded(capacity)),
      most_neighbours_(neighbours),
      points_(dimensions * stride_),
      distances_((capacity + 1) * stride_, HUGE_VALF),
      reach_(stride_),
      densities_(stride_),
      listed_(capacity) {}

void LocalOutlierFactor::clear() {
  for (std::size_t i = 0; i < size_; ++i) std::ranges::fill(row(i), HUGE_VALF);
  std::ranges::fill(row(capacity_), HUGE_VALF);
  signal::keep_writes(distances_.data());
  signal::wipe(points_, reach_, densities_, listed_);
  size_ = next_ = 0;
  last_reach_ = 0;
  known_ = Known::nothing;
}

std::span<float> LocalOutlierFactor::row(std::size_t index) {
  return std::span(distances_).subspan(index * stride_, padded(size_));
}

std::size_t LocalOutlierFactor::neighbours() const {
  return std::min(most_neighbours_, size_ - 1);
}

void LocalOutlierFactor::measure(std::span<const float> point, std::span<float> distances) const {
  distances::measure(point, points_.data(), stride_, distances);
  std::ranges::fill(distances.subspan(size_), HUGE_VALF);
}

void LocalOutlierFactor::add(std::span<const float> point) {
  for (std::size_t d = 0; d < dimensions_; ++d) points_[d * stride_ + next_] = point[d];
  size_ = std::min(size_ + 1, capacity_);
  const std::span<float> own = row(next_);
  measure(point, own);
  own[next_] = HUGE_VALF;
  for (std::size_t i = 0; i < size_; ++i) distances_[i * stride_ + next_] = own[i];
  reach_[next_] = last_reach_;
  next_ = (next_ + 1) % capacity_;
  known_ = Known::nothing;
}

float LocalOutlierFactor::reach(std::span<const float> distances, float guess) const {
  const std::size_t wanted = neighbours();
  float lowest = 0;
  float highest = HUGE_VALF;
  // Each round rules out at least one distance.
  for (;;) {
    const auto [count, farthest_within, nearest_beyond] = distances::split(distances, guess);
    if (count == wanted || count + 1 == wanted) {
      return count == wanted ? farthest_within : nearest_beyond;
    }
    if (count < wanted) {
      lowest = nearest_beyond;
    } else {
      highest = farthest_within;
    }
    if (lowest == highest) return lowest;
    // Near the answer, the count grows about as the fourth power of the radius.
    const auto found = static_cast<float>(count);
    const float aim = static_cast<float>(wanted) - 0.5F;
    guess = std::clamp(guess * (1 + (aim - found) / (2 * (aim + found))), lowest, FLT_MAX);
    if (guess >= highest) guess = lowest + (highest - lowest) / 2;
    if (guess >= highest) guess = lowest;
  }
}

double LocalOutlierFactor::mean_of_greater(std::span<const float> distances, float reach,
                                           const float* first, const float* second) const {
  const auto wanted = static_cast<double>(neighbours());
  const auto all = distances::add_greater(distances, reach, first, second);
  if (all.count == wanted) return all.sum / wanted;
  // Points that tie for the last places share them.
  const auto sure = distances::add_greater(distances, std::nextafter(reach, -1.0F), first, second);
  const double share = (wanted - sure.count) / (all.count - sure.count);
  return ((1 - share) * sure.sum + share * all.sum) / wanted;
}

double LocalOutlierFactor::density(std::span<const float> distances, float reach) const {
  // scikit-learn's guard against duplicate points.
  return 1 / (mean_of_greater(distances, reach, distances.data(), reach_.data()) + 1e-10);
}

void LocalOutlierFactor::fit() {
  for (std::size_t i = 0; i < size_; ++i) reach_[i] = reach(row(i), reach_[i]);
  for (std::size_t i = 0; i < size_; ++i) {
    densities_[i] = static_cast<float>(density(row(i), reach_[i]));
  }
  known_ = Known::exactly;
}

std::span<const float> LocalOutlierFactor::place(std::span<const float> point) {
  const std::span<float> own = row(capacity_);
  measure(point, own);
  last_reach_ = reach(own, last_reach_);
  return own;
}

double LocalOutlierFactor::factor_of(std::span<const float> distances) const {
  return mean_of_greater(distances, last_reach_, densities_.data(), densities_.data()) /
         density(distances, last_reach_);
}

double LocalOutlierFactor::factor(std::span<const float> point) {
  if (known_ != Known::exactly) fit();
  return factor_of(place(point));
}

/// The factor grows with each neighbour's reach and density, so ceilings on those give one on it.
double LocalOutlierFactor::ceiling_on_factor(std::span<const float> point) {
  const std::span<const float> own = place(point);
  if (known_ != Known::exactly) bound_neighbours(own);
  return (1 + kRounding) * factor_of(own);
}

void LocalOutlierFactor::bound_neighbours(std::span<const float> distances) {
  if (std::exchange(known_, Known::some_ceilings) == Known::nothing)
    std::ranges::fill(densities_, kUnknown);
  std::size_t count = 0;
  for (std::size_t i = 0; i < size_; ++i) {
    listed_[count] = i;
    count += distances[i] <= last_reach_ ? 1 : 0;
  }
  for (const std::size_t i : std::span(listed_).first(count)) {
    if (densities_[i] == kUnknown) bound(i);
  }
}

/// Any radius that holds enough points is a ceiling on the reach, so the last one mostly serves.
void LocalOutlierFactor::bound(std::size_t index) {
  constexpr float kSlack = 1.05F;
  const std::span<const float> distances = row(index);
  const std::size_t wanted = neighbours();
  float& radius = reach_[index];
  auto within = distances::add_greater(distances, radius, distances.data(), distances.data());
  if (within.count < wanted || within.count > 3 * wanted / 2) {
    radius = std::min(kSlack * reach(distances, radius), FLT_MAX);
    within = distances::add_greater(distances, radius, distances.data(), distances.data());
  }
  // Those within that are no neighbours lie at most at the radius.
  const double least_sum =
      (1 - kRounding) * within.sum - static_cast<double>(within.count - wanted) * radius;
  const bool bounded = std::isfinite(least_sum) && least_sum > 0;
  densities_[index] =
      bounded ? static_cast<float>(static_cast<double>(wanted) / least_sum) : HUGE_VALF;
}

}  // namespace samepulse::guard

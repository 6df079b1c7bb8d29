#include "pulseoblivion/mutual_information.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace samepulse::pulseoblivion {
namespace {

constexpr std::size_t kNeighbours = 3;

/// The distance from one of some sorted values to the `rank`th nearest of the others.
double neighbour_distance(const std::vector<double>& sorted, std::size_t index, std::size_t rank) {
  std::size_t low = index;
  std::size_t high = index;
  double distance = 0;
  while (high - low < rank) {
    const double down = low > 0 ? sorted[index] - sorted[low - 1] : HUGE_VAL;
    const double up = high + 1 < sorted.size() ? sorted[high + 1] - sorted[index] : HUGE_VAL;
    distance = std::min(down, up);
    if (down < up) {
      --low;
    } else {
      ++high;
    }
  }
  return distance;
}

/// The values closer than `distance`, with the value itself and its equals.
std::size_t count_within(const std::vector<double>& sorted, double value, double distance) {
  const auto first = std::ranges::partition_point(
      sorted, [&](double other) { return other < value && value - other >= distance; });
  const auto last = std::ranges::partition_point(
      sorted, [&](double other) { return other <= value || other - value < distance; });
  return static_cast<std::size_t>(last - first);
}

}  // namespace

double mutual_information(std::span<const double> values, std::span<const std::size_t> classes) {
  std::map<std::size_t, std::vector<double>> by_class;
  for (std::size_t i = 0; i < values.size(); ++i) by_class[classes[i]].push_back(values[i]);
  std::erase_if(by_class, [](const auto& entry) { return entry.second.size() < 2; });
  std::vector<double> all;
  for (auto& [label, members] : by_class) {
    std::ranges::sort(members);
    all.insert(all.end(), members.begin(), members.end());
  }
  if (all.empty()) return 0;
  std::ranges::sort(all);

  // Up to a constant that cancels, digamma(n) is the sum of 1 / k below n.
  std::vector<double> digamma(all.size() + 1);
  for (std::size_t n = 2; n < digamma.size(); ++n)
    digamma[n] = digamma[n - 1] + 1 / static_cast<double>(n - 1);
  double sum = 0;
  for (const auto& [label, members] : by_class) {
    const std::size_t rank = std::min(kNeighbours, members.size() - 1);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const std::size_t near = count_within(all, members[i], neighbour_distance(members, i, rank));
      sum += digamma[rank] - digamma[members.size()] - digamma[near];
    }
  }
  return std::max(0.0, digamma.back() + sum / static_cast<double>(all.size()));
}

}  // namespace samepulse::pulseoblivion

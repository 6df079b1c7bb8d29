#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "sim/random.hpp"

namespace samepulse::sim {

/// One series of `Random`, drawn in order. Give each parallel task a series of its own.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t series) : random_(Random(seed).branch(series)) {}

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * random_.uniform(next_++);
  }
  /// As likely to fall in one octave as in the next.
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }
  double normal() { return random_.normal(next_++); }
  bool chance(double probability) { return uniform() < probability; }
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform(0, static_cast<double>(count)));
  }

  template <typename Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  Random random_;
  std::int64_t next_ = 0;
};

}  // namespace samepulse::sim

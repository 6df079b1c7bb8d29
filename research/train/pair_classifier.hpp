#pragma once

#include <memory>

#include "train/examples.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {

/// A network of the default match, on libtorch, which stays out of this header.
class PairClassifier {
 public:
  struct Schedule {
    std::size_t epochs;
    /// It rises to this and then falls to nothing.
    double learning_rate;
  };

  /// Random weights, behind a scaling that standardises these examples' features.
  PairClassifier(const Examples& examples, std::uint64_t seed,
                 std::vector<std::int64_t> hidden_widths = {128, 64, 32});
  PairClassifier(const PairClassifier& other);
  PairClassifier& operator=(const PairClassifier&) = delete;
  ~PairClassifier();

  void fit(const Examples& examples, Schedule schedule, const TrainSettings& settings);

  /// The log odds of each row, as libtorch computes them.
  [[nodiscard]] std::vector<float> log_odds(const Examples& examples) const;

  /// The arrays of a `match::Scorer`, with the scaling folded in.
  [[nodiscard]] models::Arrays export_arrays(const std::string& prefix = "") const;

 private:
  struct Weights;
  std::unique_ptr<Weights> weights_;
};

}  // namespace samepulse::lab

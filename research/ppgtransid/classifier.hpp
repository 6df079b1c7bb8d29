#pragma once

#include <memory>

#include "ppgtransid/trials.hpp"

namespace samepulse::ppgtransid {

/// One of the paper's six systems, trained. Implement this to put another in the tables.
class Classifier {
 public:
  virtual ~Classifier() = default;

  /// Above 0 means the owner: the even point of balanced classes, and our fixed threshold.
  virtual std::vector<double> scores(const Trials& trials) = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  /// A network's `reproduce::note_training`.
  [[nodiscard]] virtual reproduce::Numbers notes() const { return {}; }
};

/// Trains on `training_trials`, of which there are some. Several threads call it at once.
using Learner = std::function<std::unique_ptr<Classifier>(const Trials& training)>;

}  // namespace samepulse::ppgtransid

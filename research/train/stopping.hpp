#pragma once

#include <algorithm>
#include <cstddef>

namespace samepulse::lab {

/// The epoch that did best on the people who were kept for validation.
struct Fit {
  std::size_t epochs = 0;
  double validation_error = 0;
};

/// Training ends `patience` epochs after the best one, or else at the limit.
struct Stopping {
  std::size_t patience = 0;
  std::size_t most_epochs = 0;

  [[nodiscard]] std::size_t last_epoch(const Fit& best) const {
    return std::min(best.epochs + patience, most_epochs);
  }
};

}  // namespace samepulse::lab

#pragma once

#include "ppgtransid/classifier.hpp"

/// Section 4.5.1's systems, which see the 21 features.
namespace samepulse::ppgtransid {

/// 100 trees of depth 6, at a learning rate of 0.1. `without` is a feature that it may not use.
Learner xgboost(std::uint64_t seed, std::optional<std::size_t> without = {});
/// 100 trees of unlimited depth.
Learner random_forest(std::uint64_t seed);
/// An RBF kernel with scikit-learn's defaults. The paper mentions no scaling of the features.
Learner support_vector_machine(bool standardised);

}  // namespace samepulse::ppgtransid

#include "core/match/scorer.hpp"

#include <cmath>
#include <numeric>

namespace samepulse::match {

Scorer::Scorer(const nn::Model& model, const nn::TensorName& prefix, std::size_t features)
    : hidden_(model, prefix + "hidden", features),
      weights_(model.values(prefix + "score.weight", hidden_.outputs())),
      bias_(model.scalar(prefix + "score.bias")) {}

double Scorer::log_odds(std::span<const float> features) {
  const float sum =
      std::transform_reduce(weights_.begin(), weights_.end(), hidden_.run(features).begin(), bias_);
  return std::isfinite(sum) ? sum : NAN;
}

}  // namespace samepulse::match

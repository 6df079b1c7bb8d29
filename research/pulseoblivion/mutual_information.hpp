#pragma once

#include <span>

namespace samepulse::pulseoblivion {

/// The mutual information of a feature and a class, in nats, from each value's three nearest
/// neighbours (Ross, PLoS ONE 2014), as scikit-learn's `mutual_info_classif` estimates it.
double mutual_information(std::span<const double> values, std::span<const std::size_t> classes);

}  // namespace samepulse::pulseoblivion

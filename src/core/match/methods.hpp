#pragma once

#include <memory>

#include "core/match/matcher.hpp"
#include "core/match/security.hpp"
#include "core/nn/model.hpp"

namespace samepulse::match {

/// The matcher for a model's kind. The model's arrays must outlive it. Throws
/// `std::invalid_argument` for a model of another job, or a damaged one. The paper's method has no
/// levels of security.
std::unique_ptr<Matcher> make_matcher(const nn::Model& model,
                                      Security security = Security::standard);

}  // namespace samepulse::match

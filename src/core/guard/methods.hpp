#pragma once

#include <memory>

#include "core/guard/beat_template.hpp"
#include "core/guard/recogniser.hpp"
#include "core/match/security.hpp"

namespace samepulse::guard {

/// The recogniser for a model's kind. The model's arrays must outlive it. Throws
/// `std::invalid_argument` for a model of another job, or a damaged one. The paper's method has no
/// levels of security.
std::unique_ptr<Recogniser> make_recogniser(const nn::Model& model, PaperSettings paper = {},
                                            match::Security security = match::Security::standard);

}  // namespace samepulse::guard

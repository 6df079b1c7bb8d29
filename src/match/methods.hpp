#pragma once

#include <memory>

#include "match/judge.hpp"
#include "nn/model.hpp"

namespace samepulse::match {

/// The judge for a model's kind. The model's arrays must outlive it. Throws
/// `std::invalid_argument` for a model of another job, or a damaged one.
std::unique_ptr<Judge> make_judge(const nn::Model& model);

}  // namespace samepulse::match

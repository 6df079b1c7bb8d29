#pragma once

#include "ppgtransid/trials.hpp"

namespace samepulse::ppgtransid {

/// Both hold owners' and strangers' pairs in turn, as `training_trials` gives them.
struct Sides {
  Trials training;
  Trials validation;
};

/// Sets every fifth person aside, to tell a network when to stop. No window of theirs is trained
/// on: a stranger from the other side gives way to one of the same side, and the pair's features no
/// longer hold. Only where a pairing has no second such person are their strangers trained on. With
/// too few people to part, both sides are the whole.
Sides set_aside(const Trials& trials, std::uint64_t seed);

}  // namespace samepulse::ppgtransid

#pragma once

#include "ppgtransid/study.hpp"
#include "train/trainer.hpp"

namespace samepulse::ppgtransid {

/// Whom one model is tested on. It is trained on nobody who is held out.
struct Split {
  lab::People owners;
  /// The owners and their strangers.
  lab::People held_out;
};

inline constexpr std::size_t kStrangersHeldOut = 3;

/// A split for each person. A stranger is in the test too, so `kStrangersHeldOut` of them for each
/// of the person's pairings are held out as well, as long as half of all people remain.
std::vector<Split> leave_one_out(const Study& study, std::uint64_t seed);

/// Those of a fold are each other's strangers. There are fewer folds if there are few people.
std::vector<Split> by_folds(const Study& study, std::size_t folds, std::uint64_t seed);

}  // namespace samepulse::ppgtransid

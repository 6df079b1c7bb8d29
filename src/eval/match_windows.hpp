#pragma once

#include <functional>

#include "core/match/paper_features.hpp"
#include "eval/trial_plan.hpp"

namespace samepulse::eval {

/// A token's and a wearable's simultaneous 12 s, after PPGTransID's preprocessing.
struct SegmentPair {
  std::size_t recording = 0;
  match::PaperSegment token;
  match::PaperSegment wearable;
};

/// Cuts a pair every `hop_s`, and moves its wearable at random within ±`error_s`.
std::vector<SegmentPair> cut_segments(const MatchSet& set, double hop_s, double error_s,
                                      std::uint64_t seed, const Progress& progress);

struct WindowPair {
  std::size_t token_recording = 0;
  std::size_t wearable_recording = 0;
  match::PaperFeatures features{};

  [[nodiscard]] bool is_owner() const { return token_recording == wearable_recording; }
};

/// The pairs that pass the paper's screening for motion, and ours for a pulse.
std::vector<SegmentPair> screened(std::vector<SegmentPair> segments);

/// The 6 s windows of each pair, and as many with a stranger's wearable.
/// `strangers_of` gives the recordings that may play one; a recording with none is left out.
std::vector<WindowPair> pair_windows(
    const std::vector<SegmentPair>& segments,
    const std::function<std::vector<std::size_t>(std::size_t recording)>& strangers_of,
    std::uint64_t seed);

/// PPGTransID's protocol (its section 5.4), at the model's own threshold and at the best one.
void measure_match_windows(const MatchPlan& plan, MethodReport& report);

}  // namespace samepulse::eval

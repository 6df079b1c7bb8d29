#pragma once

#include <optional>
#include <vector>

#include "core/match/matcher.hpp"
#include "core/nn/model.hpp"
#include "io/source.hpp"

namespace samepulse::jobs {

struct MatchMethod {
  match::Matcher& matcher;
  /// Of the guard that watches the wearable for holes, and enrols the beats that match.
  const nn::Model& guard;
};

struct MatchTiming {
  /// Seconds into the token. Without it, an attempt starts as soon as both have begun.
  std::optional<double> start_s;
  /// Added to the wearables' times.
  double offset_s = 0;
  /// A video's time counts from its first picture, though its pulse starts later.
  bool token_is_video = false;
};

struct MatchOutcome {
  match::Result result;
  /// The reason for people, with what the sources know of the cause.
  std::string reason;
};

/// One attempt for each wearable, all on one pass over the token, which is read only as far as
/// needed.
std::vector<MatchOutcome> match_sources(const MatchMethod& method, io::Source& token,
                                        const std::vector<io::Source*>& wearables,
                                        const MatchTiming& timing);

}  // namespace samepulse::jobs

#pragma once

#include "eval/track.hpp"
#include "io/manifest.hpp"
#include "io/video/open_video.hpp"
#include "ppgtransid/degraded_video.hpp"
#include "reproduce/data_sets.hpp"

namespace samepulse::ppgtransid {

/// One reading of a token.
struct TokenPulse {
  /// Such as "face by POS". Empty unless the token is a video.
  std::string label;
  std::optional<video::CameraMethod> camera{};
  std::optional<Degradation> degradation{};
  eval::Track track{};
};

/// The readings of each row's token, the best first. A face is read by every camera method at hand,
/// and by the best one from each degraded copy; each such pulse is kept as a step. Recordings are
/// read for `longest_s`, and videos for half as long.
std::vector<std::vector<TokenPulse>> read_tokens(const reproduce::Run& run,
                                                 const reproduce::DataSet& data,
                                                 const std::vector<io::MatchRow>& rows,
                                                 double longest_s);

/// A sentence for each camera network that isn't installed.
std::vector<std::string> missing_weights();

/// Whether an exhibit of this run needs more than a face's best reading. If not, the others are
/// left empty, but keep their places, so that the main pairings' draws and steps stay the same.
bool wants_every_reading(const reproduce::Run& run);

}  // namespace samepulse::ppgtransid

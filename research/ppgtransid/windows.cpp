#include "ppgtransid/windows.hpp"

#include "core/match/paper_matcher.hpp"
#include "core/signal/cycles.hpp"
#include "eval/match_attempts.hpp"
#include "eval/match_windows.hpp"
#include "train/trainer.hpp"

namespace samepulse::ppgtransid {
namespace {

/// A segment holds two windows, so this gives one every 4 s: the paper's overlap of 2 s.
constexpr double kTrainingHopS = 8;
/// A minute of video would otherwise give a handful of windows.
constexpr double kVideoHopS = 2;

std::vector<Moment> moments_of(const eval::MatchSet& set, std::vector<eval::SegmentPair> segments,
                               double offset_s = 0) {
  signal::Cycles cycles(signal::kSegmentRateHz, signal::kSegmentS);
  std::vector<Moment> moments;
  for (const eval::SegmentPair& pair : eval::screened(std::move(segments))) {
    for (std::size_t half = 0; half < pair.token.windows.size(); ++half) {
      Moment moment{pair.recording, set.recordings[pair.recording].person, offset_s,
                    pair.token.windows[half], pair.wearable.windows[half]};
      cycles.find(moment.wearable);
      if (const signal::Values peaks = cycles.peaks(); peaks.size() > 1) {
        moment.rate_bpm = 60 * signal::kSegmentRateHz * static_cast<double>(peaks.size() - 1) /
                          (peaks.back() - peaks.front());
      }
      moments.push_back(moment);
    }
  }
  return moments;
}

}  // namespace

Windows cut_windows(const Pairing& pairing, std::uint64_t seed) {
  const eval::MatchSet& set = pairing.set;
  const bool video = set.recordings.front().token_is_video;
  const auto cut_for_test = [&](const eval::MatchSet& from) {
    return eval::cut_segments(from, video ? kVideoHopS : signal::kSegmentS, eval::kClockErrorS,
                              seed, {});
  };
  Windows windows;
  auto segments = cut_for_test(set);
  for (const eval::SegmentPair& pair : segments) {
    constexpr auto kUsable = match::PaperSegment::Status::usable;
    windows.screenings.push_back({set.recordings[pair.recording].person,
                                  pair.token.status == kUsable, pair.wearable.status == kUsable,
                                  !match::obstacle(pair.token, pair.wearable)});
  }
  windows.test = moments_of(set, std::move(segments));
  if (!pairing.main) return windows;

  windows.training = moments_of(set, eval::cut_segments(set, video ? kVideoHopS : kTrainingHopS,
                                                        lab::kTrainingLagS, seed, {}));
  for (const double offset_s : kReplayOffsetsS) {
    eval::MatchSet replayed = set;
    for (eval::MatchRecording& recording : replayed.recordings) recording.shift_s += offset_s;
    std::ranges::copy(moments_of(set, cut_for_test(replayed), offset_s),
                      std::back_inserter(windows.replays));
  }
  return windows;
}

}  // namespace samepulse::ppgtransid

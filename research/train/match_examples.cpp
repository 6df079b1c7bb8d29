#include "train/match_examples.hpp"

#include "core/match/timing_matcher.hpp"
#include "sim/simulator.hpp"

namespace samepulse::lab {
namespace {

using match::kAttemptS;
using match::kTimingRateHz;

constexpr std::size_t kSimulatedPeople = 40;
constexpr std::size_t kBatch = 200;
/// Of the attempts: the rest are made up.
constexpr double kRealShare = 0.17;
constexpr double kWholeMadeUpShare = 0.05;
/// Checkpoints of one attempt are much alike, so training gains more from other attempts.
constexpr double kShareOfCheckpoints = 0.25;

/// Takes clips through the match's own traces and features.
class Sampler {
 public:
  std::vector<CheckpointExample> checkpoints_of(const ClipPair& pair, double share_of_checkpoints,
                                                sim::Draws& draws) {
    // Some wearables' polarity has to be guessed, and the guess can be wrong.
    signal::Trace& wearable = draws.chance(0.3) ? guessed_ : wearable_;
    fill(token_, pair.token);
    fill(wearable, pair.wearable);
    std::vector<CheckpointExample> checkpoints;
    for (const double time_s : match::kTimingCheckpointsS) {
      if (!draws.chance(share_of_checkpoints)) continue;
      const auto comparison =
          features_.compare(token_, wearable, signal::samples_in(time_s, kTimingRateHz));
      if (!comparison) continue;
      CheckpointExample& example = checkpoints.emplace_back(CheckpointExample{*comparison});
      std::ranges::copy(std::exchange(example.comparison.features, {}), example.features.begin());
    }
    return checkpoints;
  }

 private:
  static void fill(signal::Trace& trace, const Clip& clip) {
    trace.begin(0);
    for (std::size_t i = 0; i < clip.size(); ++i)
      trace.push({static_cast<double>(i) / kTimingRateHz, {clip[i]}});
  }

  match::TimingFeatures features_;
  signal::Trace token_{{1, Polarity::up}, kTimingRateHz, kAttemptS};
  signal::Trace wearable_{{1, Polarity::up}, kTimingRateHz, kAttemptS};
  signal::Trace guessed_{{1, Polarity::automatic}, kTimingRateHz, kAttemptS};
};

class RealAttempts {
 public:
  explicit RealAttempts(const eval::MatchSet& set) : set_(set), pairs_(set.recordings.size()) {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const eval::MatchRecording& recording = set.recordings[i];
      if (recording.duration_s() < kAttemptS + kShortestReplayS) continue;
      const eval::TimeSpan span{recording.start_s(), recording.end_s()};
      pairs_[i] = {cut_wave(recording.token, eval::survey(recording.token), span),
                   cut_wave(recording.wearable, eval::survey(recording.wearable),
                            {span.from_s - recording.shift_s, span.to_s - recording.shift_s})};
      usable_.push_back(i);
    }
  }

  [[nodiscard]] bool empty() const { return usable_.empty(); }

  AttemptExample draw(const PulsePool& pool, Sampler& sampler, sim::Draws& draws) const {
    const bool as_recorded = draws.chance(0.6);
    const double choice = draws.uniform();
    PairKind kind = choice < (as_recorded ? 0.1 : 0.4) ? PairKind::owner
                    : choice < 0.65                    ? PairKind::replay
                                                       : PairKind::stranger;
    const std::size_t owner = usable_[draws.below(usable_.size())];
    std::vector<std::size_t> strangers;
    std::ranges::copy_if(usable_, std::back_inserter(strangers), [&](std::size_t other) {
      return set_.recordings[other].manifest == set_.recordings[owner].manifest &&
             set_.recordings[other].person != set_.recordings[owner].person;
    });
    if (kind == PairKind::stranger && strangers.empty()) kind = PairKind::replay;
    const std::size_t worn =
        kind == PairKind::stranger ? strangers[draws.below(strangers.size())] : owner;

    ClipPair pair = real_pair(kind, pairs_[owner], pairs_[worn], draws);
    if (!as_recorded)
      disturb(draws.chance(0.5) ? pair.token : pair.wearable, draws.uniform(-4, 15), pool.motion,
              draws);
    return {kind, std::pair(owner, worn), as_recorded,
            sampler.checkpoints_of(pair, as_recorded ? 1 : kShareOfCheckpoints, draws)};
  }

 private:
  const eval::MatchSet& set_;
  std::vector<RealPair> pairs_;
  std::vector<std::size_t> usable_;
};

}  // namespace

std::vector<AttemptExample> match_examples(const eval::MatchSet& set, const PulsePool& pool,
                                           std::size_t count, const TrainSettings& settings) {
  const RealAttempts real(set);
  std::vector<AttemptExample> examples(std::max(count, kBatch));
  count = examples.size();
  const auto fill_batch = [&](std::size_t batch) {
    Sampler sampler;
    for (std::size_t i = batch * kBatch; i < std::min(count, (batch + 1) * kBatch); ++i) {
      sim::Draws draws(settings.seed, i);
      if (!real.empty() && draws.chance(kRealShare)) {
        examples[i] = real.draw(pool, sampler, draws);
      } else {
        const ClipPair pair = made_up_pair(pool, draws);
        const bool whole = draws.chance(kWholeMadeUpShare);
        examples[i] = {pair.kind, std::nullopt, whole,
                       sampler.checkpoints_of(pair, whole ? 1 : kShareOfCheckpoints, draws)};
      }
    }
  };
  eval::parallel_for((count + kBatch - 1) / kBatch, fill_batch, settings.progress,
                     "Making attempts");
  return examples;
}

PulsePool build_pulse_pool(const std::vector<const eval::Track*>& tracks,
                           const TrainSettings& settings) {
  std::vector<PulsePool> parts(tracks.size() + kSimulatedPeople);
  const auto cut = [&](std::size_t i) {
    if (i < tracks.size()) {
      parts[i].add(*tracks[i]);
      return;
    }
    // Seeds far from those of the demo and the tests.
    sim::Person person(1'000'000 + i - tracks.size());
    person.rhythm.irregular = person.seed % 4 == 0;
    parts[i].add(eval::Track(*sim::open_sensor(person, sim::finger(), 180)));
  };
  eval::parallel_for(parts.size(), cut, settings.progress, "Finding clean pulses");
  PulsePool pool;
  for (PulsePool& part : parts) pool.add(std::move(part));
  return pool;
}

}  // namespace samepulse::lab

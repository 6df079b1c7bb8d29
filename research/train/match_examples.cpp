#include "train/match_examples.hpp"

#include "core/match/timing_scorer.hpp"
#include "sim/simulator.hpp"

namespace samepulse::lab {
namespace {

using match::kAttemptS;
using match::kTimingRateHz;

constexpr std::size_t kSimulatedPeople = 40;
constexpr std::size_t kBatch = 200;
/// Of the attempts, by `Lesson`.
constexpr std::array kShares{0.66, 0.14, 0.012, 0.14, 0.048};
/// In the rough model's log odds: a checkpoint that might pass, and an attempt that won't recover.
constexpr double kMightPass = -3;
constexpr double kHopeless = -9;
constexpr double kHopelessFromS = 10;
/// Checkpoints of one attempt are much alike, so training gains more from other attempts.
constexpr double kShareOfCheckpoints = 0.25;

/// Takes clips through the match's own traces and features.
class Sampler {
 public:
  explicit Sampler(const nn::Model* rough) {
    if (rough != nullptr) rough_.emplace(*rough);
  }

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
      auto features = std::exchange(example.comparison.features, {});
      const double log_odds = rough_ ? rough_->log_odds(features) : kHopeless;
      if (log_odds > kMightPass && rough_->score(*comparison, log_odds)) {
        features = features_.with_shapes();
        example.step = match::step_features(*comparison, features_.lead_in_step());
      }
      example.features.assign(features.begin(), features.end());
      // A whole attempt sets thresholds, so it stops only where the match would.
      const bool may_stop = share_of_checkpoints < 1 ||
                            (time_s > kHopelessFromS && comparison->token.unmistakable() &&
                             comparison->wearable.unmistakable());
      if (may_stop && log_odds < kHopeless && time_s >= kHopelessFromS &&
          pair.kind != PairKind::owner)
        break;
    }
    return checkpoints;
  }

 private:
  static void fill(signal::Trace& trace, const Clip& clip) {
    trace.begin(0);
    for (std::size_t i = 0; i < clip.size(); ++i)
      trace.push({static_cast<double>(i) / kTimingRateHz, {clip[i]}});
  }

  std::optional<match::TimingScorer> rough_;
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

ClipPair pair_for(Lesson lesson, const PulsePool& pool, sim::Draws& draws) {
  if (lesson == Lesson::step) return owner_or_relay(pool, draws);
  if (lesson == Lesson::heart) return machine_or_twins(pool, draws);
  return made_up_pair(lesson == Lesson::replays ? PairKind::replay : random_kind(draws), pool,
                      draws);
}

}  // namespace

std::vector<AttemptExample> match_examples(Lesson lesson, std::size_t count,
                                           const eval::MatchSet& set, const PulsePool& pool,
                                           const nn::Model* rough, const TrainSettings& settings) {
  std::optional<RealAttempts> real;
  if (lesson == Lesson::real && real.emplace(set).empty()) return {};
  const auto number = static_cast<std::size_t>(lesson);
  count =
      std::max(static_cast<std::size_t>(kShares.at(number) * static_cast<double>(count)), kBatch);
  std::vector<AttemptExample> examples(count);
  const auto fill_batch = [&](std::size_t batch) {
    Sampler sampler(rough);
    for (std::size_t i = batch * kBatch; i < std::min(count, (batch + 1) * kBatch); ++i) {
      sim::Draws draws(settings.seed, i * kShares.size() + number);
      if (real) {
        examples[i] = real->draw(pool, sampler, draws);
      } else {
        const ClipPair pair = pair_for(lesson, pool, draws);
        const bool whole = lesson == Lesson::replays;
        // Liveness refuses most of a machine's checkpoints.
        const double share = kShareOfCheckpoints * (pair.kind == PairKind::machine ? 2 : 1);
        examples[i] = {pair.kind, std::nullopt, whole,
                       sampler.checkpoints_of(pair, whole ? 1 : share, draws)};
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

#include <fmt/core.h>

#include "core/match/timing_matcher.hpp"
#include "eval/match_thresholds.hpp"
#include "sim/draws.hpp"
#include "train/match_examples.hpp"
#include "train/pair_classifier.hpp"

namespace samepulse::lab {
namespace {

constexpr double kAttemptsPerHour = 5000;
constexpr double kFewestAttempts = 20'000;
constexpr double kMostAttempts = 300'000;
constexpr PairClassifier::Schedule kOnMadeUp{14, 3e-3};
constexpr PairClassifier::Schedule kOnBoth{3, 1e-3};
/// While tuning on real pairs, these shares of the checkpoints keep the two kinds about level.
constexpr double kMadeUpShareInTuning = 0.4;
constexpr double kWholeShareInTuning = 0.3;

struct BestScores {
  std::vector<double> owners;
  eval::ImpostorScores impostors;
};

class MatchTraining {
 public:
  MatchTraining(const eval::MatchSet& set, const eval::GuardSet& pulses, TrainSettings settings)
      : set_(set), settings_(std::move(settings)) {
    std::vector<const eval::Track*> tracks;
    double seconds = 0;
    for (const eval::GuardRecording& recording : pulses.recordings) {
      // Every fold learns from the made-up pairs, so these must come from none of the folds'
      // people.
      if (std::ranges::count(set.people, pulses.people[recording.person]) > 0) continue;
      tracks.push_back(&recording.track);
      pulse_fingerprints_.push_back(eval::fingerprint(recording.track));
      seconds += recording.track.duration_s();
    }
    for (const eval::MatchRecording& recording : set.recordings) seconds += recording.duration_s();
    const double count =
        std::clamp(kAttemptsPerHour * seconds / 3600, kFewestAttempts, kMostAttempts);
    attempts_ =
        match_examples(set, build_pulse_pool(tracks, settings_),
                       settings_.attempts.value_or(static_cast<std::size_t>(count)), settings_);

    const Examples made_up = gather([](const AttemptExample& attempt) {
      return !attempt.recordings && !attempt.whole ? 1 : 0;
    });
    base_.emplace(made_up, settings_.seed);
    base_->fit(made_up, {settings_.epochs.value_or(kOnMadeUp.epochs), kOnMadeUp.learning_rate},
               settings_);
  }

  [[nodiscard]] Trained train(const People& allowed) const {
    // Each half of the people is scored by a network that was tuned on the other half.
    // Manifests are pooled, since the few people of one give too unsteady a tail.
    BestScores real;
    const auto halves = split(allowed);
    for (std::size_t half = 0; half < halves.size(); ++half) {
      score(
          tuned(halves[1 - half]),
          [&](const AttemptExample& attempt) { return is_among(attempt, halves[half]); }, real);
    }
    models::Arrays arrays = tuned(allowed);
    BestScores made_up;
    score(
        arrays,
        [](const AttemptExample& attempt) {
          return !attempt.recordings && attempt.kind == PairKind::replay;
        },
        made_up);

    const auto thresholds = eval::fit_thresholds({real.impostors, made_up.impostors});
    arrays[match::kThresholds] = models::Array::list(thresholds);
    auto seen = fingerprints(set_, allowed).values;
    seen.insert(seen.end(), pulse_fingerprints_.begin(), pulse_fingerprints_.end());
    arrays[eval::kFingerprints] = models::Array::list(seen);
    const auto owners_in =
        std::ranges::count_if(real.owners, [&](double best) { return best > thresholds[1]; });
    return {
        models::to_safetensors({std::string(match::kTimingKind), std::move(arrays)}),
        ".safetensors",
        fmt::format("A network of 128, 64 and 32 units on {} features of timing; cross-entropy, "
                    "AdamW, batches of 512. Of its {} attempts, most are made up: two differently "
                    "sensed and disturbed copies of one clean pulse, against strangers near the "
                    "same heart rate, replays, late copies, steady pulses and noise. Those pulses "
                    "come from {} single recordings and from simulated people. It learns from them "
                    "for {} epochs, and then for {} with the real pairs mixed in.",
                    match::TimingFeatures::kCount, attempts_.size(), pulse_fingerprints_.size(),
                    settings_.epochs.value_or(kOnMadeUp.epochs), kOnBoth.epochs),
        fmt::format("Convenient {:.2f}, standard {:.2f}, strict {:.2f}. Each is the lowest that "
                    "holds whole attempts of strangers and replays to half of its limits, among "
                    "the real pairs and among made-up replays that weren't trained on. Each half "
                    "of the people was scored by a network tuned on the other half. The rarest "
                    "rates come from an exponential tail, so strict is extrapolated.",
                    thresholds[0], thresholds[1], thresholds[2]),
        fmt::format("In that scoring, at standard and with lags of up to 0.27 s, {} of {} real "
                    "owners' attempts got in.",
                    owners_in, real.owners.size())};
  }

 private:
  [[nodiscard]] bool is_among(const AttemptExample& attempt, const People& people) const {
    return attempt.recordings && people[set_.recordings[attempt.recordings->first].person] &&
           people[set_.recordings[attempt.recordings->second].person];
  }

  [[nodiscard]] static std::array<People, 2> split(const People& allowed) {
    std::array halves{People(allowed.size()), People(allowed.size())};
    std::size_t dealt = 0;
    for (std::size_t person = 0; person < allowed.size(); ++person) {
      if (allowed[person]) halves[dealt++ % 2][person] = true;
    }
    return halves;
  }

  /// Takes each checkpoint of an attempt with the chance that `share_of` gives for it.
  [[nodiscard]] Examples gather(
      const std::function<double(const AttemptExample&)>& share_of) const {
    sim::Draws draws(settings_.seed, attempts_.size());
    Examples examples{match::TimingFeatures::kCount};
    for (const AttemptExample& attempt : attempts_) {
      const double share = share_of(attempt);
      for (const CheckpointExample& checkpoint : attempt.checkpoints) {
        if (draws.chance(share)) examples.add(checkpoint.features, attempt.kind == PairKind::owner);
      }
    }
    return examples;
  }

  [[nodiscard]] models::Arrays tuned(const People& people) const {
    const auto share_of = [&](const AttemptExample& attempt) -> double {
      if (!attempt.recordings) return attempt.whole ? 0 : kMadeUpShareInTuning;
      if (!is_among(attempt, people)) return 0;
      return attempt.whole && attempt.kind != PairKind::owner ? kWholeShareInTuning : 1;
    };
    PairClassifier classifier(*base_);
    classifier.fit(gather(share_of), kOnBoth, settings_);
    return classifier.export_arrays();
  }

  /// Adds the best score of each chosen whole attempt.
  void score(const models::Arrays& arrays, const std::function<bool(const AttemptExample&)>& chosen,
             BestScores& scores) const {
    const models::ModelFile model(std::string(match::kTimingKind), arrays);
    match::TimingScorer scorer(model.view());
    for (const AttemptExample& attempt : attempts_) {
      if (!attempt.whole || !chosen(attempt)) continue;
      double best = -HUGE_VAL;
      for (const CheckpointExample& checkpoint : attempt.checkpoints) {
        match::Comparison comparison = checkpoint.comparison;
        comparison.features = checkpoint.features;
        best = std::max(best, scorer.score(comparison).value_or(-HUGE_VAL));
      }
      if (attempt.kind == PairKind::owner) scores.owners.push_back(best);
      if (attempt.kind == PairKind::stranger) scores.impostors.strangers.push_back(best);
      if (attempt.kind == PairKind::replay) scores.impostors.replays.push_back(best);
    }
  }

  const eval::MatchSet& set_;
  TrainSettings settings_;
  std::vector<float> pulse_fingerprints_;
  std::vector<AttemptExample> attempts_;
  std::optional<PairClassifier> base_;
};

}  // namespace

Trainer match_default_trainer(const eval::MatchSet& set, const eval::GuardSet& pulses,
                              const TrainSettings& settings) {
  return [training = std::make_shared<MatchTraining>(set, pulses, settings)](
             const People& allowed) { return training->train(allowed); };
}

}  // namespace samepulse::lab

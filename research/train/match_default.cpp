#include <fmt/core.h>

#include "core/match/timing_matcher.hpp"
#include "eval/match_thresholds.hpp"
#include "io/input_error.hpp"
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
constexpr PairClassifier::Schedule kOnSmall{25, 6e-3};
/// While tuning on real pairs, these shares of the checkpoints keep the two kinds about level.
constexpr double kMadeUpShareInTuning = 0.4;
constexpr double kWholeShareInTuning = 0.3;
constexpr float kLengthCredit = 1.6F;
/// The thresholds count every checkpoint with these log odds as in step. An accept takes more.
constexpr double kInStepForThresholds = 1;

using Attempts = std::vector<AttemptExample>;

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
    const PulsePool pool = build_pulse_pool(tracks, settings_);
    const auto make = [&](Lesson lesson, const nn::Model* rough) {
      Attempts attempts =
          match_examples(lesson, settings_.attempts.value_or(static_cast<std::size_t>(count)), set,
                         pool, rough, settings_);
      attempts_ += attempts.size();
      return attempts;
    };

    made_up_ = make(Lesson::made_up, nullptr);
    Examples examples{match::TimingFeatures::kCount};
    gather(made_up_, [](const AttemptExample&) { return 1; }, examples);
    base_.emplace(examples, settings_.seed);
    base_->fit(examples, {settings_.epochs.value_or(kOnMadeUp.epochs), kOnMadeUp.learning_rate},
               settings_);

    const models::ModelFile base(std::string(match::kTimingKind), base_->export_arrays());
    const nn::Model rough = base.view();
    real_ = make(Lesson::real, &rough);
    replays_ = make(Lesson::replays, &rough);
    const Attempts steps = make(Lesson::step, &rough);
    shared_ = step_network(steps);
    shared_[match::kLengthCredit] = models::Array::list({kLengthCredit});
    for (const AttemptExample& attempt : steps) add_shapes(attempt, hearts_);
    for (const AttemptExample& attempt : make(Lesson::heart, &rough)) add_shapes(attempt, hearts_);
  }

  [[nodiscard]] Trained train(const People& allowed) const {
    // Each half of the people is scored by a network that was tuned on the other half.
    // Manifests are pooled, since the few people of one give too unsteady a tail.
    BestScores real;
    const auto halves = split(allowed);
    for (std::size_t half = 0; half < halves.size(); ++half) {
      score(
          tuned(halves[1 - half]), real_,
          [&](const AttemptExample& attempt) { return is_among(attempt, halves[half]); }, real);
    }
    models::Arrays arrays = tuned(allowed);
    BestScores made_up;
    score(arrays, replays_, [](const AttemptExample&) { return true; }, made_up);
    arrays.merge(heart_network(allowed));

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
        fmt::format(
            "Three networks; cross-entropy, AdamW, batches of 512. Of their {} attempts, most are "
            "made up: two differently sensed and disturbed copies of one clean pulse. Those pulses "
            "come from {} single recordings and from simulated people.\n\n"
            "| Network | Features | Units | Learns owners against |\n|---|---|---|---|\n"
            "| Score | {} | 128, 64, 32 | Strangers near the same heart rate, replays, late "
            "copies, steady pulses and noise, for {} epochs, and then for {} with the real pairs "
            "mixed in |\n"
            "| Step | {} | 32, 16 | Made-up relays of 0.5 to 2 s. Cameras' rhythms are skewed, and "
            "their pictures stamped late |\n"
            "| Heart | {} | 32, 16 | Simulated lamps and hum that both sides see. Its hearts "
            "include the real pairs |",
            attempts_, pulse_fingerprints_.size(), match::TimingFeatures::kCount,
            settings_.epochs.value_or(kOnMadeUp.epochs), kOnBoth.epochs,
            std::tuple_size_v<match::StepFeatures>, match::TimingFeatures::kCountWithShapes),
        fmt::format("Convenient {:.2f}, standard {:.2f}, strict {:.2f}. Each is the lowest that "
                    "holds whole attempts of strangers and replays to half of its limits, among "
                    "the real pairs and among made-up replays that weren't trained on. Each half "
                    "of the people was scored by a network tuned on the other half. The rarest "
                    "rates come from an exponential tail, so strict is extrapolated.",
                    thresholds[0], thresholds[1], thresholds[2]),
        fmt::format("In that scoring, with lags of up to 0.27 s, {} of {} real owners' attempts "
                    "scored above standard. The tests of step and heart stop some of those.",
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
  void gather(const Attempts& attempts,
              const std::function<double(const AttemptExample&)>& share_of,
              Examples& examples) const {
    sim::Draws draws(settings_.seed, ~attempts.size());
    for (const AttemptExample& attempt : attempts) {
      const double share = share_of(attempt);
      for (const CheckpointExample& checkpoint : attempt.checkpoints) {
        if (draws.chance(share))
          examples.add(checkpoint.timing_features(), attempt.kind == PairKind::owner);
      }
    }
  }

  /// With the arrays that all folds share.
  [[nodiscard]] models::Arrays tuned(const People& people) const {
    const auto share_of = [&](const AttemptExample& attempt) -> double {
      if (!attempt.recordings) return kMadeUpShareInTuning;
      if (!is_among(attempt, people)) return 0;
      return attempt.whole && attempt.kind != PairKind::owner ? kWholeShareInTuning : 1;
    };
    Examples examples{match::TimingFeatures::kCount};
    for (const Attempts* attempts : {&made_up_, &real_}) gather(*attempts, share_of, examples);
    PairClassifier classifier(*base_);
    classifier.fit(examples, kOnBoth, settings_);
    models::Arrays arrays = classifier.export_arrays();
    arrays.insert(shared_.begin(), shared_.end());
    return arrays;
  }

  [[nodiscard]] models::Arrays small_network(const Examples& examples, const char* prefix) const {
    if (examples.labels.empty()) throw io::InputError("training found too little clear pulse");
    PairClassifier classifier(examples, settings_.seed, {32, 16});
    classifier.fit(examples, kOnSmall, settings_);
    return classifier.export_arrays(prefix);
  }

  /// The real pairs are left out, since an offset that was fitted on the signals may be a beat off.
  [[nodiscard]] models::Arrays step_network(const Attempts& attempts) const {
    Examples examples{std::tuple_size_v<match::StepFeatures>};
    for (const AttemptExample& attempt : attempts) {
      for (const CheckpointExample& checkpoint : attempt.checkpoints) {
        if (checkpoint.step && match::may_be_in_step(checkpoint.comparison))
          examples.add(*checkpoint.step, attempt.kind == PairKind::owner);
      }
    }
    return small_network(examples, match::kStepNetwork);
  }

  static void add_shapes(const AttemptExample& attempt, Examples& examples) {
    for (const CheckpointExample& checkpoint : attempt.checkpoints) {
      if (checkpoint.step) examples.add(checkpoint.features, attempt.kind != PairKind::machine);
    }
  }

  [[nodiscard]] models::Arrays heart_network(const People& people) const {
    Examples examples = hearts_;
    for (const AttemptExample& attempt : real_) {
      if (attempt.kind == PairKind::owner && is_among(attempt, people))
        add_shapes(attempt, examples);
    }
    return small_network(examples, match::kHeartNetwork);
  }

  /// Adds the best score of each chosen whole attempt.
  static void score(const models::Arrays& arrays, const Attempts& attempts,
                    const std::function<bool(const AttemptExample&)>& chosen, BestScores& scores) {
    const models::ModelFile model(std::string(match::kTimingKind), arrays);
    match::TimingScorer scorer(model.view());
    match::Scorer step(model.view(), match::kStepNetwork, std::tuple_size_v<match::StepFeatures>);
    for (const AttemptExample& attempt : attempts) {
      if (!attempt.whole || !chosen(attempt)) continue;
      double best = -HUGE_VAL;
      for (const CheckpointExample& checkpoint : attempt.checkpoints) {
        match::Comparison comparison = checkpoint.comparison;
        comparison.features = checkpoint.timing_features();
        double score = scorer.score(comparison).value_or(-HUGE_VAL);
        if (!match::may_be_in_step(comparison) ||
            (checkpoint.step && step.log_odds(*checkpoint.step) < kInStepForThresholds))
          score = std::min(score, match::kOutOfStepScore);
        best = std::max(best, score);
      }
      if (attempt.kind == PairKind::owner) scores.owners.push_back(best);
      if (attempt.kind == PairKind::stranger) scores.impostors.strangers.push_back(best);
      if (attempt.kind == PairKind::replay) scores.impostors.replays.push_back(best);
    }
  }

  const eval::MatchSet& set_;
  TrainSettings settings_;
  std::vector<float> pulse_fingerprints_;
  std::size_t attempts_ = 0;
  Attempts made_up_;
  Attempts real_;
  Attempts replays_;
  std::optional<PairClassifier> base_;
  models::Arrays shared_;
  /// The heart network's made-up examples.
  Examples hearts_{match::TimingFeatures::kCountWithShapes};
};

}  // namespace

Trainer match_default_trainer(const eval::MatchSet& set, const eval::GuardSet& pulses,
                              const TrainSettings& settings) {
  return [training = std::make_shared<MatchTraining>(set, pulses, settings)](
             const People& allowed) { return training->train(allowed); };
}

}  // namespace samepulse::lab

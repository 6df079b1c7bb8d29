#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/guard/skin_record.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "io/input_error.hpp"
#include "train/guard_batches.hpp"
#include "train/guard_enrolments.hpp"
#include "train/guard_fades.hpp"
#include "train/guard_features.hpp"
#include "train/guard_machines.hpp"
#include "train/guard_noise.hpp"
#include "train/quantise.hpp"

namespace samepulse::lab {
namespace {

using guard::Thresholds;

constexpr std::size_t kEpochs = 160;
constexpr std::size_t kStepsInEpoch = 100;
constexpr double kLearningRate = 0.005;
constexpr double kWarmUpSteps = 200;
/// With fewer, an optional scorer would be too sure of itself, and the model goes without it.
constexpr std::size_t kLeastPairs = 10'000;
/// Locks are decided among the wearer's rarest stretches, so those weigh most.
constexpr ScorerRecipe kChange{.steps = 12'000, .log_odds = 3};
constexpr ScorerRecipe kSkin{.log_odds = kChange.log_odds};
constexpr ScorerRecipe kEnrolment{.log_odds = 1.5};
constexpr ScorerRecipe kFade{.log_odds = 4};
/// Machines come in many kinds.
constexpr ScorerRecipe kHeart{.steps = 12'000, .units = 64};
/// Fixed on people whom the encoder and the scorer had not seen.
constexpr Thresholds kThresholds{.lock = 40, .regain = 1.8, .allowance = 2.5};

[[noreturn]] void refuse() {
  throw io::InputError(
      "training needs 40 s or more of clear pulse, with no hole, from at least 4 people of one "
      "manifest");
}

bool has_strangers(const std::vector<const Wave*>& waves) {
  return std::ranges::any_of(
      waves, [&](const Wave* wave) { return wave->origin.person != waves.front()->origin.person; });
}

models::Arrays fit_encoder(const WavePicker& picker, std::size_t steps, const std::string& label,
                           const TrainSettings& settings) {
  BatchMaker batches(picker.waves(), settings.seed);
  EncoderNetwork network(settings.seed);
  for (std::size_t step = 0; step < steps; ++step) {
    const double done = static_cast<double>(step) / static_cast<double>(steps);
    const double rate = kLearningRate * std::min(static_cast<double>(step + 1) / kWarmUpSteps,
                                                 (1 + std::cos(std::numbers::pi * done)) / 2);
    const auto [loss, embeddings] = network.learn(batches.next(), rate);
    batches.note(embeddings);
    if (!std::isfinite(loss)) throw std::runtime_error("training diverged");
    if (settings.progress) settings.progress(label, step + 1, steps);
  }
  return quantised(network.export_arrays());
}

/// An encoder, with its gate and its scorer of blends.
struct Front {
  models::Arrays arrays;
  FittedScorer pulse_scorer;
  std::size_t blend_pairs = 0;
};

Front fit_front(const WavePicker& picker, std::size_t steps, const std::string& label,
                const TrainSettings& settings) {
  models::Arrays arrays = fit_encoder(picker, steps, label, settings);
  const models::ModelFile encoder(std::string(guard::kStandardKind), arrays);
  const auto fit = [&](const std::string& name, std::span<const float> rows) {
    if (rows.empty()) refuse();
    FittedScorer scorer =
        fit_scorer(name, rows, guard::Encoder(encoder.view()).summary().size(), settings.seed);
    arrays.merge(quantised(scorer.arrays));
    return scorer;
  };
  FittedScorer pulse =
      fit(guard::kPulseScorer, pulse_and_noise_pairs(picker, encoder.view(), settings));
  const FittedScorer blend =
      fit(guard::kBlendScorer, blend_pairs(picker, encoder.view(), settings));
  return {std::move(arrays), std::move(pulse), blend.evidence.size() / 2};
}

/// The scorers that a model can do without.
class OptionalScorers {
 public:
  explicit OptionalScorers(std::uint64_t seed) : seed_(seed) {}

  /// `weighs` is for the card.
  void fit(const std::string& name, std::string_view weighs, std::span<const float> rows,
           std::size_t width, const ScorerRecipe& recipe) {
    const std::size_t pairs = rows.size() / width / 2;
    if (pairs >= kLeastPairs) arrays_.merge(fit_scorer(name, rows, width, seed_, recipe).arrays);
    card_ += fmt::format("\n- `{}` {}: {} pairs{}.", name, weighs, pairs,
                         pairs < kLeastPairs ? ", too few, so it is left out" : "");
  }

  models::Arrays& arrays() { return arrays_; }
  [[nodiscard]] const std::string& card() const { return card_; }

 private:
  std::uint64_t seed_;
  models::Arrays arrays_;
  std::string card_;
};

std::vector<float> shape_pairs(const WavePicker& picker, const nn::Model& encoder,
                               const TrainSettings& settings) {
  return change_pairs(encode(picker, encoder, settings), settings).shape;
}

/// One encoder spreads its embeddings wider than the next, which would move a scorer's log ratios
/// by chance. So this gives them the mean that they have through the trial encoder, on the people
/// whom both encoders learned from.
void carry_over(const char* name, std::size_t width, const nn::Model& trial,
                const nn::Model& encoder, models::Arrays& arrays, auto rows_through) {
  const models::ModelFile scorers(std::string(guard::kStandardKind), arrays);
  const nn::Model model = scorers.view();
  auto scorer = guard::Scorer::if_in(model, name, width);
  if (!scorer) return;
  const auto mean_through = [&](const nn::Model& front) {
    const std::vector<float> rows = rows_through(front);
    std::vector<double> ratios;
    for (std::size_t at = 0; at < rows.size(); at += width)
      ratios.push_back(scorer->evidence(std::span(rows).subspan(at, width)));
    return ratios.empty() ? NAN : signal::mean(ratios);
  };
  const double shift = mean_through(trial) - mean_through(encoder);
  if (std::isfinite(shift))
    arrays.at(std::string(name) + ".output.bias").values.front() += static_cast<float>(shift);
}

Trained train(const eval::GuardSet& set, const std::vector<std::vector<Wave>>& waves,
              const People& allowed, const TrainSettings& settings) {
  std::vector<const Wave*> all;
  std::array<std::vector<const Wave*>, 2> halves;
  for (const auto& of_recording : waves) {
    for (const Wave& wave : of_recording) {
      if (!allowed[wave.origin.person]) continue;
      all.push_back(&wave);
      halves[wave.origin.person % 2].push_back(&wave);
    }
  }
  if (!std::ranges::all_of(halves, has_strangers)) refuse();
  const std::size_t steps = settings.epochs.value_or(kEpochs) * kStepsInEpoch;
  const std::string kind(guard::kStandardKind);

  // An encoder tells the people whom it learned from apart too well. A scorer that saw those
  // embeddings would be too sure of itself, so it learns from a trial encoder's embeddings of other
  // people.
  const WavePicker seen(halves[1]);
  Front trial = fit_front(seen, steps / 2, "Training a trial encoder", settings);
  const models::ModelFile trial_model(kind, std::move(trial.arrays));
  const WavePicker unseen(halves[0]);
  const ChangePairs pairs = change_pairs(encode(unseen, trial_model.view(), settings), settings);
  if (pairs.shape.empty()) refuse();
  FittedScorer scorer = fit_scorer(guard::kChangeScorer, pairs.shape, guard::kChangeFeatureCount,
                                   settings.seed, kChange);
  OptionalScorers optional(settings.seed);
  optional.fit(guard::kSkinScorer, "weighs the same again with the skin's conductance",
               pairs.skin_rows(scorer.evidence), guard::kSkinFeatureCount, kSkin);
  optional.fit(guard::kEnrolmentScorer,
               "weighs an enrolment in which a stranger had a part against the wearer's own, "
               "through the same trial encoder",
               enrolment_pairs(unseen, trial_model.view(), settings), guard::kEnrolmentFeatureCount,
               kEnrolment);
  optional.fit(guard::kFadeScorer,
               "weighs a stranger who was faded in, over 30 to 600 s, against the wearer alone, "
               "through the same trial encoder",
               fade_pairs(unseen, trial_model.view(), settings), guard::kFadeFeatureCount, kFade);

  const WavePicker everyone(all);
  auto [arrays, pulse_scorer, blends] =
      fit_front(everyone, steps, "Training the encoder", settings);
  const models::ModelFile encoder(kind, arrays);
  optional.fit(
      guard::kHeartScorer,
      "weighs a pulse against simulated lamps and hum. Three in ten of its pulses are simulated, "
      "and most of those never vary. A quarter are one real beat, repeated",
      heart_and_machine_pairs(everyone, encoder.view(), settings),
      guard::LifeHistory::kFeatureCount, kHeart);
  arrays.merge(scorer.arrays);
  arrays.merge(optional.arrays());
  for (const auto& [name, width, rows] :
       {std::tuple(guard::kChangeScorer, std::size_t{guard::kChangeFeatureCount}, &shape_pairs),
        {guard::kEnrolmentScorer, guard::kEnrolmentFeatureCount, &enrolment_pairs},
        {guard::kFadeScorer, guard::kFadeFeatureCount, &fade_pairs}}) {
    carry_over(name, width, trial_model.view(), encoder.view(), arrays,
               [&, rows = rows](const nn::Model& front) { return rows(seen, front, settings); });
  }
  for (const auto& [name, value] : {std::pair(Thresholds::kLockName, kThresholds.lock),
                                    std::pair(Thresholds::kRegainName, kThresholds.regain),
                                    std::pair(Thresholds::kAllowanceName, kThresholds.allowance)})
    arrays[std::string(name)] = models::Array::list({static_cast<float>(value)});
  arrays[eval::kFingerprints] = fingerprints(set, allowed);

  return {
      models::to_safetensors({kind, quantised(std::move(arrays))}), ".safetensors",
      fmt::format(
          "The encoder has five 1-D convolutions, a weighted mean and two dense layers. It turns "
          "5.7 s of pulse at 32 Hz into an embedding of 32 values and a quality. It learned to "
          "pick the partner of a set of {} windows, from up to 40 minutes away in the same "
          "recording, from among the sets of people who look alike, and to give noise no quality: "
          "{} steps of {} "
          "pairs, AdamW at {} with a cosine decay. Pairs were changed in speed, length of "
          "diastole, "
          "sensor response and polarity, and windows got simulated noise and motion. "
          "Its weights, and those of `pulse`, `blend` and `life`, were then rounded to 8 "
          "bits.\n\n"
          "Scorers of one hidden layer give log-likelihood ratios. Each learned from pairs of "
          "examples:\n"
          "\n- `pulse` weighs a real pulse against simulated noise and flicker, or real signal "
          "with no pulse: {} pairs."
          "\n- `blend` weighs two people's pulses, added, against one's: {} pairs."
          "\n- `change` weighs a stranger against the wearer, from {} features of a change point. "
          "Its sessions are of half of the people, "
          "joined at random times, through a trial encoder that was trained on the other half: {} "
          "pairs.{}\n\n"
          "Those that learned through the trial encoder were then shifted, so that on its half of "
          "the people both encoders give the same mean.",
          kSetWindows, steps, BatchMaker::kPairs, kLearningRate, pulse_scorer.evidence.size() / 2,
          blends, std::size_t{guard::kChangeFeatureCount}, scorer.evidence.size() / 2,
          optional.card()),
      fmt::format(
          "It locks at summed evidence of {} against the wearer, who gets an allowance of up to {} "
          "a window. After a take-off it takes odds of {} to 1 for the wearer over 30 s, or more "
          "over less, to regain trust. These are the recipe's, fixed on people held out of the "
          "project's training sets. `samepulse eval guard --calibrate` fits them to a sensor.",
          kThresholds.lock, kThresholds.allowance, kThresholds.regain),
      fmt::format("On their training pairs, the scorers' cross-entropies are {:.2f} bits for the "
                  "change and {:.2f} for the pulse, where a guess scores 1.",
                  scorer.loss_bits, pulse_scorer.loss_bits)};
}

}  // namespace

Trainer guard_default_trainer(const eval::GuardSet& set, const TrainSettings& settings) {
  std::vector<std::vector<Wave>> waves(set.recordings.size());
  eval::parallel_for(
      waves.size(), [&](std::size_t i) { waves[i] = read_waves(set.recordings[i]); },
      settings.progress, "Finding pulses");
  return [&set, settings, waves = std::move(waves)](const People& allowed) {
    return train(set, waves, allowed, settings);
  };
}

}  // namespace samepulse::lab

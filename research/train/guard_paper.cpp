#include <fmt/core.h>

#include "core/guard/beat_template.hpp"
#include "eval/survey.hpp"
#include "io/input_error.hpp"
#include "sim/draws.hpp"
#include "train/autoencoder.hpp"

namespace samepulse::lab {
namespace {

using signal::kBeatSamples;

/// So that long recordings don't outweigh the others.
constexpr std::size_t kMostBeatsOfRecording = 150;
constexpr std::size_t kValidateOneIn = 8;

/// A sample of a recording's clean beats, scaled together as a session's are.
std::vector<float> sample_beats(const eval::Track& track, sim::Draws draws) {
  std::vector<signal::Beat> beats;
  for (const eval::PaperBeat& beat : eval::paper_beats(track, eval::survey(track))) {
    if (beat.usable) beats.push_back(beat.beat);
  }
  draws.shuffle(beats);
  beats.resize(std::min(beats.size(), kMostBeatsOfRecording));
  const double size = guard::beat_size(beats);
  std::vector<float> rows;
  for (const signal::Beat& beat : beats) {
    for (const float value : beat.shape) rows.push_back(static_cast<float>(value / size));
  }
  return rows;
}

Trained train(const eval::GuardSet& set, const std::vector<std::vector<float>>& beats,
              const People& allowed, const TrainSettings& settings) {
  std::vector<std::vector<float>> by_person(set.people.size());
  for (std::size_t i = 0; i < beats.size(); ++i) {
    const std::size_t person = set.recordings[i].person;
    if (allowed[person]) std::ranges::copy(beats[i], std::back_inserter(by_person[person]));
  }
  std::erase(by_person, std::vector<float>{});
  if (by_person.size() < 2)
    throw io::InputError("training needs a clear pulse from at least 2 people");
  sim::Draws(settings.seed, beats.size()).shuffle(by_person);
  std::vector<float> training;
  std::vector<float> validation;
  for (std::size_t i = 0; i < by_person.size(); ++i) {
    std::ranges::copy(by_person[i],
                      std::back_inserter(i % kValidateOneIn == 0 ? validation : training));
  }

  const AutoencoderTask task{training, validation, settings.seed};
  auto [fit, arrays, embeddings] = train_autoencoders({&task, 1}, kBeatSamples, settings).front();
  arrays[eval::kFingerprints] = fingerprints(set, allowed);
  return {models::to_safetensors({std::string(guard::kPaperKind), std::move(arrays)}),
          ".safetensors",
          fmt::format("PulseOblivion's autoencoder, 60-51-39-27-15-9 and back, with batch "
                      "normalisation and leaky "
                      "ReLUs; mean squared error, Adam at 0.001, batches of 500. It learned from "
                      "{} clean beats, at most "
                      "{} of a recording. One person in {} was kept for early stopping, which "
                      "chose epoch {}. Only the "
                      "encoder is stored, with the normalisation folded in.",
                      training.size() / kBeatSamples, kMostBeatsOfRecording, kValidateOneIn,
                      fit.epochs),
          "A beat is an outlier above a local outlier factor of 1.5, and a window passes with half "
          "of its beats as "
          "inliers. Both are the paper's, and neither was fitted.",
          fmt::format("On the {} beats kept for early stopping, whose mean square is 1, the mean "
                      "squared error is {:.4f}.",
                      validation.size() / kBeatSamples, fit.validation_error)};
}

}  // namespace

Trainer guard_paper_trainer(const eval::GuardSet& set, const TrainSettings& settings) {
  std::vector<std::vector<float>> beats(set.recordings.size());
  const auto sample = [&](std::size_t i) {
    beats[i] = sample_beats(set.recordings[i].track, {settings.seed, i});
  };
  eval::parallel_for(beats.size(), sample, settings.progress, "Finding beats");
  return [&set, settings, beats = std::move(beats)](const People& allowed) {
    return train(set, beats, allowed, settings);
  };
}

}  // namespace samepulse::lab

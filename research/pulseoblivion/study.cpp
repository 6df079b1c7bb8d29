#include "pulseoblivion/study.hpp"

#include <fmt/core.h>

#include <array>
#include <mutex>
#include <numeric>

#include "reproduce/trainings.hpp"
#include "train/device.hpp"

namespace samepulse::pulseoblivion {
namespace {

using reproduce::Numbers;

constexpr std::size_t kValidateOneIn = 8;

/// The fields of an outcome, by their names in a stored step.
constexpr std::array<std::pair<const char*, double Outcome::*>, 6> kFields{
    {{"owner", &Outcome::owner_passed},
     {"strangers", &Outcome::strangers_passed},
     {"equal_error", &Outcome::equal_error},
     {"intruder", &Outcome::intruder_passed},
     {"windows", &Outcome::windows},
     {"seconds", &Outcome::seconds}}};

void append_outcomes(Outcomes& outcomes, Numbers step) {
  for (std::size_t i = 0; i < step["recording"].size(); ++i) {
    Outcome outcome{static_cast<std::size_t>(step["recording"][i])};
    for (const auto& [key, field] : kFields) outcome.*field = step[key][i];
    outcomes.push_back(outcome);
  }
}

}  // namespace

Sizes sizes_of(const reproduce::Run& run) {
  auto sizes = run.by_size<Sizes>(
      {2, 1, 10, 140, 100, 200, 200, 15, 1}, {2, 1, 40, 300, 500, 18'000, 2000, 30, 1},
      {50, 50, SIZE_MAX, 1200, 2000, 18'000, 20'000, 80, 4}, kPaperSizes);
  if (run.splits > 0) sizes.splits = sizes.sweep_splits = run.splits;
  return sizes;
}

Study::Study(const reproduce::Run& whole, const reproduce::DataSet& data,
             const models::ModelSet& models)
    : run(whole),
      sizes(sizes_of(run)),
      steps(run.steps.keyed(reproduce::name(run.size) + " " + data.digest)),
      standard(models),
      cohort(data, sizes.beats_of_recording, run.with_default ? &standard.only() : nullptr,
             run.progress) {}

std::pair<reproduce::Matrix, std::vector<std::size_t>> Study::sample(
    const std::vector<std::size_t>& recordings, std::size_t most) const {
  reproduce::Matrix all{signal::kBeatSamples};
  std::vector<std::size_t> owners;
  for (const std::size_t recording : recordings) {
    all.add(scaled(clean_beats(cohort.beats[recording])).values);
    owners.resize(all.size(), cohort.person(recording));
  }
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  sim::Draws(run.seed, all.size()).shuffle(order);
  order.resize(std::min(order.size(), most));
  std::pair<reproduce::Matrix, std::vector<std::size_t>> result{{all.width}, {}};
  for (const std::size_t row : order) {
    result.first.add(all[row]);
    result.second.push_back(owners[row]);
  }
  return result;
}

lab::AutoencoderTask Study::task_of(std::size_t index) const {
  std::vector<std::size_t> recordings = split(index).training;
  sim::Draws draws(run.seed, index);
  draws.shuffle(recordings);
  std::map<std::size_t, bool> validates;
  Split sides;
  for (const std::size_t recording : recordings) {
    const bool its_turn = validates.size() % kValidateOneIn == 0;
    const bool held_out = validates.try_emplace(cohort.person(recording), its_turn).first->second;
    (held_out ? sides.test : sides.training).push_back(recording);
  }
  return {sample(sides.training, SIZE_MAX).first.values, sample(sides.test, SIZE_MAX).first.values,
          draws.below(1'000'000'000)};
}

std::vector<Numbers> Study::train_splits(std::size_t first, std::size_t count,
                                         const std::string& device) const {
  std::vector<lab::AutoencoderTask> tasks(count);
  for (std::size_t i = 0; i < count; ++i) tasks[i] = task_of(first + i);
  std::vector<Numbers> trained;
  for (const lab::TrainedEncoder& encoder :
       lab::train_autoencoders(tasks, signal::kBeatSamples, {0, sizes.epochs, {}}, device)) {
    Numbers& step = trained.emplace_back(
        reproduce::note_training(encoder.fit, {lab::kAutoencoderPatience, sizes.epochs}, device));
    for (const auto& [key, array] : encoder.arrays) {
      step[key].assign(array.values.begin(), array.values.end());
      step[key + " shape"].assign(array.shape.begin(), array.shape.end());
    }
  }
  return trained;
}

void Study::train() {
  // One of these small networks would leave a GPU idle, so it takes all at once.
  const std::string device = lab::best_device();
  std::once_flag once;
  std::vector<Numbers> all;
  const auto train_split = [&](std::size_t index) {
    if (device == "cpu") return train_splits(index, 1, device).front();
    std::call_once(once, [&] { all = train_splits(0, sizes.splits, device); });
    return all[index];
  };
  const auto trained =
      steps.each("Training autoencoders, " + name(), sizes.splits, train_split, run.progress);
  for (const Numbers& step : trained) {
    models::Arrays arrays;
    for (const auto& [key, values] : step) {
      const auto shape = step.find(key + " shape");
      if (shape == step.end()) continue;
      arrays[key] = {{shape->second.begin(), shape->second.end()}, {values.begin(), values.end()}};
    }
    encoders_.emplace_back(std::string(guard::kPaperKind), std::move(arrays));
  }
  trainings_ = reproduce::describe_trainings("The autoencoder on " + name(), trained);
}

Encode Study::encoder(System system, std::size_t index) {
  if (system == System::baseline) {
    if (!baselines_.contains(index)) {
      const auto [beats, people] = sample(split(index).training, sizes.baseline_beats);
      baselines_[index] = std::make_shared<Baseline>(beats, people);
    }
    return std::bind_front(&Baseline::encode, baselines_[index]);
  }
  return [network = nn::DenseNetwork(autoencoder(index), "encoder", signal::kBeatSamples)](
             std::span<const float> beat) mutable {
    const auto embedding = network.run(beat);
    return std::vector<float>(embedding.begin(), embedding.end());
  };
}

Numbers Study::play_split(const Experiment& experiment, std::size_t index) {
  const std::vector<std::size_t> test = split(index).test;
  const Protocol protocol(cohort, test, experiment);
  const Encode encode = encoder(experiment.system, index);
  std::vector<std::optional<Outcome>> outcomes(test.size());
  eval::parallel_for(test.size(), [&](std::size_t i) {
    const std::size_t series = index * cohort.beats.size() + test[i];
    const auto make = [&](guard::PaperSettings settings) {
      if (experiment.system == System::standard) return standard_template(standard.only());
      if (experiment.system == System::autoencoder &&
          experiment.detector == Detector::local_outlier_factor)
        return core_template(autoencoder(index), settings);
      return detector_template(encode, experiment.detector, settings, {~run.seed, series});
    };
    const double seconds = reproduce::thread_seconds(
        [&] { outcomes[i] = protocol.play(test[i], make, {run.seed, series}); });
    if (outcomes[i]) outcomes[i]->seconds = seconds;
  });
  Numbers step;
  for (const auto& outcome : outcomes) {
    if (!outcome) continue;
    step["recording"].push_back(static_cast<double>(outcome->recording));
    for (const auto& [key, field] : kFields) step[key].push_back(*outcome.*field);
  }
  return step;
}

std::vector<Outcomes> Study::measure(const std::string& label,
                                     const std::vector<Experiment>& experiments,
                                     std::size_t splits) {
  std::vector<Outcomes> results(experiments.size());
  const std::size_t total = experiments.size() * splits;
  for (std::size_t done = 0; done < total; ++done) {
    const Experiment& experiment = experiments[done / splits];
    const std::size_t index = done % splits;
    if (experiment.system != System::standard || cohort.with_standard) {
      append_outcomes(results[done / splits],
                      steps.once(fmt::format("split {} of {}", index, experiment.key()),
                                 [&] { return play_split(experiment, index); }));
    }
    if (run.progress && !label.empty()) run.progress(label + ", " + name(), done + 1, total);
  }
  return results;
}

}  // namespace samepulse::pulseoblivion

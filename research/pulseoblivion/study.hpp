#pragma once

#include <map>

#include "pulseoblivion/baseline.hpp"
#include "pulseoblivion/protocol.hpp"
#include "train/autoencoder.hpp"

namespace samepulse::pulseoblivion {

/// How much a run does.
struct Sizes {
  /// Splits of the people: for Tables 2 and 3, and for the others.
  std::size_t splits = 0;
  std::size_t sweep_splits = 0;
  /// At most.
  std::size_t epochs = 0;
  std::size_t beats_of_recording = 0;
  /// Beats that the baseline is fitted to.
  std::size_t baseline_beats = 0;
  /// Beats in the speed comparison, in Grad-CAM, and of each person in t-SNE.
  std::size_t timed_beats = 0;
  std::size_t explained_beats = 0;
  std::size_t mapped_beats = 0;
  /// Strangers who take over each recording, for Table 9.
  std::size_t swaps = 0;
};

Sizes sizes_of(const reproduce::Run& run);
inline constexpr Sizes kPaperSizes{50, 50, SIZE_MAX, 1'000'000, 20'000, 18'000, 20'000, 80, 10};

/// Over recordings and splits.
using Outcomes = std::vector<Outcome>;

/// One data set's splits, with their encoders. Every result goes through the run's store of steps.
class Study {
 public:
  /// The run and the default method's models must outlive it.
  Study(const reproduce::Run& whole, const reproduce::DataSet& data,
        const models::ModelSet& models);

  /// Trains every split's autoencoder. It comes before all that follows.
  void train();

  /// The outcomes of each experiment over the first `splits`. The default method has none on a data
  /// set that it was trained on. Without a `label` it shows no progress.
  std::vector<Outcomes> measure(const std::string& label,
                                const std::vector<Experiment>& experiments, std::size_t splits);

  [[nodiscard]] const std::string& name() const { return cohort.data.name; }
  [[nodiscard]] Split split(std::size_t index) const { return cohort.split(index, run.seed); }
  [[nodiscard]] nn::Model autoencoder(std::size_t split) const { return encoders_[split].view(); }
  /// The baseline, or else the autoencoder as the core runs it. The result is for one thread.
  Encode encoder(System system, std::size_t index);
  /// At most `most` of some recordings' clean beats, each scaled by its recording's size, and whose
  /// they are.
  [[nodiscard]] std::pair<reproduce::Matrix, std::vector<std::size_t>> sample(
      const std::vector<std::size_t>& recordings, std::size_t most) const;
  /// For the report: how long the autoencoders trained, and where.
  [[nodiscard]] const std::string& trainings() const { return trainings_; }

  const reproduce::Run& run;
  const Sizes sizes;
  const reproduce::Steps steps;
  const models::ModelSet& standard;
  const Cohort cohort;

 private:
  [[nodiscard]] lab::AutoencoderTask task_of(std::size_t index) const;
  [[nodiscard]] std::vector<reproduce::Numbers> train_splits(std::size_t first, std::size_t count,
                                                             const std::string& device) const;
  reproduce::Numbers play_split(const Experiment& experiment, std::size_t index);

  std::vector<models::ModelFile> encoders_;
  std::string trainings_;
  std::map<std::size_t, std::shared_ptr<const Baseline>> baselines_;
};

}  // namespace samepulse::pulseoblivion

#include "ppgtransid/feature_classifiers.hpp"

#include "ppgtransid/random_forest.hpp"
#include "reproduce/svm.hpp"
#include "train/booster.hpp"

namespace samepulse::ppgtransid {
namespace {

constexpr std::size_t kFeatures = match::kPaperFeatureNames.size();

lab::Examples examples_of(const Trials& trials) {
  lab::Examples examples{kFeatures};
  for (const Trial& trial : trials) examples.add(trial.features, trial.role == Role::owner);
  return examples;
}

class Boosted final : public Classifier {
 public:
  Boosted(const lab::Examples& examples, std::uint64_t seed)
      : booster_(examples, {{"max_depth", "6"}, {"eta", "0.1"}, {"tree_method", "hist"}}, 100,
                 {seed, {}, {}}) {}

  std::vector<double> scores(const Trials& trials) override {
    const auto margins = booster_.margins(examples_of(trials));
    return {margins.begin(), margins.end()};
  }
  [[nodiscard]] std::size_t bytes() const override {
    return lab::Booster(booster_).to_json("", {}).size();
  }

 private:
  lab::Booster booster_;
};

class Forest final : public Classifier {
 public:
  Forest(const lab::Examples& examples, std::uint64_t seed) : forest_(examples, {}, seed) {}

  std::vector<double> scores(const Trials& trials) override {
    std::vector<double> all;
    all.reserve(trials.size());
    for (const Trial& trial : trials) all.push_back(forest_.probability(trial.features) - 0.5);
    return all;
  }
  [[nodiscard]] std::size_t bytes() const override { return forest_.bytes(); }

 private:
  RandomForest forest_;
};

class SupportVectors final : public Classifier {
 public:
  SupportVectors(const Trials& training, bool standardised) {
    scales_.fill(1);
    for (std::size_t feature = 0; standardised && feature < kFeatures; ++feature) {
      std::vector<double> values;
      values.reserve(training.size());
      for (const Trial& trial : training) values.push_back(trial.features[feature]);
      const signal::Moments spread = signal::moments(values);
      means_[feature] = static_cast<float>(spread.mean);
      if (spread.deviation > 0) scales_[feature] = static_cast<float>(1 / spread.deviation);
    }
    reproduce::Matrix points{kFeatures};
    for (const Trial& trial : training) points.add(scaled(trial.features));
    svm_ = reproduce::Svm::classifier(points, examples_of(training).labels);
  }

  std::vector<double> scores(const Trials& trials) override {
    std::vector<double> all;
    all.reserve(trials.size());
    for (const Trial& trial : trials) all.push_back(svm_->decision(scaled(trial.features)));
    return all;
  }
  /// Each support vector and its weight.
  [[nodiscard]] std::size_t bytes() const override {
    return svm_->support_vectors() * (kFeatures + 1) * sizeof(double);
  }

 private:
  [[nodiscard]] match::PaperFeatures scaled(match::PaperFeatures features) const {
    for (std::size_t i = 0; i < kFeatures; ++i)
      features[i] = (features[i] - means_[i]) * scales_[i];
    return features;
  }

  match::PaperFeatures means_{};
  match::PaperFeatures scales_{};
  std::optional<reproduce::Svm> svm_;
};

}  // namespace

Learner xgboost(std::uint64_t seed, std::optional<std::size_t> without) {
  return [seed, without](const Trials& training) {
    lab::Examples examples = examples_of(training);
    // No tree can split on a constant.
    for (std::size_t row = 0; without && row < training.size(); ++row)
      examples.features[row * kFeatures + *without] = 0;
    return std::make_unique<Boosted>(examples, seed);
  };
}

Learner random_forest(std::uint64_t seed) {
  return [seed](const Trials& training) {
    return std::make_unique<Forest>(examples_of(training), seed);
  };
}

Learner support_vector_machine(bool standardised) {
  return [standardised](const Trials& training) {
    return std::make_unique<SupportVectors>(training, standardised);
  };
}

}  // namespace samepulse::ppgtransid

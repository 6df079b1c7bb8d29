#include <gtest/gtest.h>

#include <cmath>

#include "core/match/paper_features.hpp"
#include "core/match/timing_matcher.hpp"
#include "core/nn/boosted_trees.hpp"
#include "io/models/shipped.hpp"
#include "sim/draws.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "train/autoencoder.hpp"
#include "train/booster.hpp"
#include "train/folds.hpp"
#include "train/pair_classifier.hpp"

namespace samepulse::lab {
namespace {

using test::read_file;

/// Features off centre and of unlike sizes. The label is whether the first two differ in sign.
Examples random_examples(std::size_t width) {
  sim::Draws draws(1, width);
  Examples examples{width};
  std::vector<float> row(width);
  for (int i = 0; i < 2000; ++i) {
    for (std::size_t j = 0; j < width; ++j)
      row[j] =
          static_cast<float>(draws.normal() / static_cast<double>(1 + j % 4) + (j < 2 ? 0 : 0.5));
    examples.add(row, row[0] * row[1] < 0);
  }
  return examples;
}

std::span<const float> row_of(const Examples& examples, std::size_t row) {
  return std::span(examples.features).subspan(row * examples.width, examples.width);
}

TEST(CoreEqualsLibrary, TheEncoderEqualsLibtorch) {
  const Examples beats = random_examples(60);
  const AutoencoderTask task{beats.features, beats.features, 1};
  const auto [fit, arrays, expected] = train_autoencoders({&task, 1}, 60, {1, 3, {}}).front();
  const auto model = models::parse_model(models::to_safetensors({"guard-paper", arrays}));
  nn::DenseNetwork encoder(model.view(), "encoder", 60);
  ASSERT_EQ(encoder.outputs(), 9U);
  for (std::size_t row = 0; row < 100; ++row) {
    const auto embedding = encoder.run(row_of(beats, row));
    for (std::size_t i = 0; i < embedding.size(); ++i)
      ASSERT_NEAR(embedding[i], expected[row * 9 + i], 1e-4);
  }
}

/// Waves of 20 values, which differ in height and phase.
std::vector<float> random_waves(std::size_t count, std::uint64_t seed) {
  sim::Draws draws(seed, count);
  std::vector<float> values;
  for (std::size_t row = 0; row < count; ++row) {
    const double height = draws.uniform(1, 2);
    const double phase = draws.uniform(0, 2);
    for (int i = 0; i < 20; ++i)
      values.push_back(static_cast<float>(height * std::sin(phase + 0.4 * i)));
  }
  return values;
}

TEST(Autoencoders, EachLearnsAsItWouldAlone) {
  // Their epochs take 1, 2 and 3 batches, so the first has stopped while the others go on.
  const std::vector<AutoencoderTask> tasks{{random_waves(120, 1), random_waves(30, 2), 1},
                                           {random_waves(700, 3), random_waves(50, 4), 2},
                                           {random_waves(1500, 5), random_waves(40, 6), 3}};
  const auto together = train_autoencoders(tasks, 20, {1, 8, {}});
  ASSERT_EQ(together.size(), tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const TrainedEncoder alone = train_autoencoders({&tasks[i], 1}, 20, {1, 8, {}}).front();
    EXPECT_EQ(together[i].fit.epochs, alone.fit.epochs);
    EXPECT_NEAR(together[i].fit.validation_error, alone.fit.validation_error, 0.01);
    ASSERT_EQ(together[i].embeddings.size(), alone.embeddings.size());
    for (std::size_t j = 0; j < alone.embeddings.size(); ++j)
      ASSERT_NEAR(together[i].embeddings[j], alone.embeddings[j], 0.02);
  }
  // The waves' mean square is 1.2.
  EXPECT_LT(train_autoencoders({&tasks[2], 1}, 20, {1, 60, {}}).front().fit.validation_error, 0.3);
}

TEST(CoreEqualsLibrary, TheShippedTreesEqualXGBoost) {
  const Examples examples = random_examples(match::kPaperFeatureNames.size());
  const auto expected =
      Booster(read_file(test::source_tree("models/match-paper.json"))).margins(examples);
  const nn::BoostedTrees trees(models::shipped("match-paper"), examples.width);
  EXPECT_GT(std::ranges::max(expected) - std::ranges::min(expected), 2);
  for (std::size_t row = 0; row < expected.size(); ++row)
    ASSERT_NEAR(trees.margin(row_of(examples, row)), expected[row], 1e-4);
}

TEST(CoreEqualsLibrary, TheMatchNetworkLearnsAndEqualsLibtorch) {
  const Examples examples = random_examples(match::TimingFeatures::kCount);
  PairClassifier classifier(examples, 1);
  classifier.fit(examples, {20, 0.01}, {});
  const models::ModelFile model("match-default", classifier.export_arrays());
  match::TimingScorer scorer(model.view());
  const auto expected = classifier.log_odds(examples);
  std::size_t right = 0;
  for (std::size_t row = 0; row < expected.size(); ++row) {
    ASSERT_NEAR(scorer.log_odds(row_of(examples, row)), expected[row], 1e-3);
    right += (expected[row] > 0) == (examples.labels[row] > 0) ? 1 : 0;
  }
  EXPECT_GT(right, 1800U);
}

TEST(Folds, SpreadEveryManifestEvenly) {
  Appearances appearances;
  for (std::size_t i = 0; i < 12; ++i) appearances[std::to_string(i)] = {i % 2};
  for (const auto& fold : deal_folds(appearances, 3, 1)) {
    EXPECT_EQ(fold.size(), 4U);
    EXPECT_EQ(std::ranges::count_if(
                  fold, [](const std::string& name) { return std::stoi(name) % 2 == 0; }),
              2);
  }
  EXPECT_ANY_THROW(deal_folds(appearances, 7, 1));
}

class Training : public testing::TestWithParam<std::vector<std::string>> {};
INSTANTIATE_TEST_SUITE_P(Models, Training,
                         testing::Values(std::vector<std::string>{"guard", "paper"},
                                         std::vector<std::string>{"match", "paper"},
                                         std::vector<std::string>{"match", "default", "--attempts",
                                                                  "600"}),
                         [](const auto& words) { return words.param[0] + "_" + words.param[1]; });

TEST_P(Training, IsSeededWritesCardsAndKeepsFoldsApart) {
  const test::TempDir folder;
  const std::string& job = GetParam()[0];
  ASSERT_EQ(test::samepulse({"simulate", "--data-set", folder / "set", "--people", "4",
                             "--duration", "90", "--token", "finger"})
                .exit_code,
            0);
  const std::string manifest = folder / "set" / (job + ".csv");
  const auto train = [&](const std::string& name, const std::string& flag,
                         const std::string& value) {
    std::vector<std::string> words{test::program("samepulse-lab"),
                                   "train",
                                   job,
                                   manifest,
                                   "--epochs",
                                   "3",
                                   "-o",
                                   folder / name,
                                   flag,
                                   value,
                                   "--method"};
    words.insert(words.end(), GetParam().begin() + 1, GetParam().end());
    const test::Outcome outcome = test::run(words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return (folder / name).string();
  };
  const auto warns_of_overlap = [&](const std::string& model) {
    std::vector<std::string> words{"eval", job, manifest, "--model", model};
    if (job == "match") words.insert(words.end(), {"--strangers", "20"});
    const test::Outcome outcome = test::samepulse(words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return outcome.out.find("too good") != std::string::npos;
  };

  const std::string model = train("one", "--seed", "1");
  EXPECT_TRUE(read_file(model) == read_file(train("same", "--seed", "1")));
  EXPECT_TRUE(read_file(model) != read_file(train("other", "--seed", "2")));
  for (const char* part : {"## Data", "## Recipe", "## Threshold", "## Figures"})
    EXPECT_NE(read_file(model + ".md").find(part), std::string::npos);
  EXPECT_TRUE(warns_of_overlap(model));
  EXPECT_FALSE(warns_of_overlap(train("folds", "--folds", "2")));
}

}  // namespace
}  // namespace samepulse::lab

#include <gtest/gtest.h>

#include "core/guard/encoder.hpp"
#include "core/guard/scorer.hpp"
#include "core/guard/template.hpp"
#include "sim/data_set.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "train/guard_batches.hpp"
#include "train/quantise.hpp"

namespace samepulse {
namespace {

lab::Wave wave_of(std::size_t person) {
  const auto source = sim::open_sensor(sim::Person(person), sim::ring(), 60);
  return lab::read_waves({{person, 0, "1"}, eval::Track(*source)}).at(0);
}

TEST(GuardTraining, TheCoreEncodesAStreamAsLibtorchDoesItsWindows) {
  const std::array waves{wave_of(1), wave_of(2)};
  const lab::WavePicker picker({waves.data(), &waves[1]});
  lab::BatchMaker batches(picker.waves(), 1);
  lab::EncoderNetwork network(1);
  const double first_loss = network.learn(batches.next(), 0.005).loss;
  double loss = first_loss;
  for (int step = 0; step < 10; ++step) loss = network.learn(batches.next(), 0.005).loss;
  EXPECT_LT(loss, first_loss);

  std::vector<float> levelled;
  guard::GainControl gain_control;
  for (const float value : waves[0].filtered) {
    for (const float channel : gain_control.push(value)) levelled.push_back(channel);
  }
  const models::ModelFile model("guard-default", network.export_arrays());
  guard::Encoder encoder(model.view());
  const models::ModelFile bytes("guard-default", lab::quantised(model.arrays()));
  EXPECT_LT(to_safetensors(bytes).size(), to_safetensors(model).size() / 3);
  guard::Encoder fixed(bytes.view());
  std::size_t start = guard::GainControl::kLookAhead;
  for (const double value : waves[0].raw) {
    const auto window = encoder.push(value);
    const auto rounded = fixed.push(value);
    if (!window) continue;
    EXPECT_GT(signal::dot(rounded.value().embedding, window->embedding), 0.999);
    const auto expected =
        network.encode(std::span(levelled).subspan(2 * start, 2 * lab::kWindowSamples));
    for (std::size_t i = 0; i < guard::kEmbeddingSize; ++i)
      EXPECT_NEAR(window->embedding[i], expected[i], 1e-4);
    EXPECT_NEAR(window->quality, expected.back(), 1e-4);
    start += 64;
  }
  EXPECT_GT(start, 20 * 64U);
}

TEST(GuardTraining, TheScorerLearnsALikelihoodRatioAndTheCoreAgreesWithLibtorch) {
  // One feature is normal about 1 for the wearer and −1 for a stranger: the true ratio is twice it.
  sim::Draws draws(1, 1);
  std::vector<float> rows;
  for (int row = 0; row < 40'000; ++row) {
    rows.push_back(static_cast<float>(draws.normal() + (row % 2 == 0 ? 1 : -1)));
    while (rows.size() % guard::kFeatureCount != 0)
      rows.push_back(static_cast<float>(draws.uniform(3, 5)));
  }
  const lab::FittedScorer fitted =
      lab::fit_scorer("wearer", rows, guard::kFeatureCount, 1, {.steps = 600});
  const models::ModelFile model("guard-default", fitted.arrays);
  guard::Scorer scorer(model.view(), "wearer", guard::kFeatureCount);
  guard::Features features{};
  for (std::size_t row = 0; row < 100; ++row) {
    std::ranges::copy(std::span(rows).subspan(row * features.size(), features.size()),
                      features.begin());
    EXPECT_NEAR(scorer.evidence(features), fitted.evidence[row], 1e-4);
  }
  features.fill(4);
  for (const float value : {-1.0F, 0.0F, 1.0F}) {
    features[0] = value;
    EXPECT_NEAR(scorer.evidence(features), 2 * value, 0.4);
  }
}

TEST(GuardTraining, TheLabWritesAModelThatRunsAndItsCard) {
  const test::TempDir folder;
  sim::write_data_set(folder / "set", {.people = 4, .duration_s = 90, .token = sim::earphone()},
                      [](std::size_t, std::size_t) {});
  const std::string manifest = folder / "set/guard.csv";
  const std::string model = folder / "mine.safetensors";
  const auto trained = test::run({test::program("samepulse-lab"), "train", "guard", manifest,
                                  "--method", "default", "--epochs", "1", "-o", model});
  ASSERT_EQ(trained.exit_code, 0) << trained.err;
  EXPECT_NE(test::read_file(model + ".md").find("100 steps"), std::string::npos);
  const auto measured = test::samepulse({"eval", "guard", manifest, "--model", model});
  EXPECT_EQ(measured.exit_code, 0) << measured.err;
  EXPECT_NE(measured.out.find("was trained on 4 of these"), std::string::npos);
}

}  // namespace
}  // namespace samepulse

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "ppgtransid/accuracy.hpp"
#include "ppgtransid/feature_classifiers.hpp"
#include "ppgtransid/network_input.hpp"
#include "ppgtransid/random_forest.hpp"
#include "ppgtransid/siamese.hpp"
#include "ppgtransid/validation.hpp"
#include "sim/draws.hpp"
#include "support/reference.hpp"

namespace samepulse::ppgtransid {
namespace {

std::vector<double> reference(const std::string& name) {
  return test::reference_row("tests/research/ppgtransid/reference.txt", name);
}

/// The rows that reference.txt describes.
Trials made_up(int first, int end) {
  Trials trials;
  for (int i = first; i < end; ++i) {
    Trial& trial = trials.emplace_back();
    auto& x = trial.features;
    for (std::size_t j = 0; j < x.size(); ++j)
      x[j] =
          static_cast<float>(static_cast<double>(1 + j % 3) * std::sin(i * i * std::sqrt(j + 2)));
    const bool positive = double{x[0]} * x[1] + 0.3 * x[2] + 0.5 * std::sin(7 * i) > 0;
    trial.role = positive ? Role::owner : Role::stranger;
  }
  return trials;
}

std::vector<double> forest_on_four_columns(const ForestSettings& settings) {
  lab::Examples examples{4};
  for (const Trial& trial : made_up(0, 200))
    examples.add(std::span(trial.features).first(4), trial.role == Role::owner);
  const RandomForest forest(examples, settings, 1);
  std::vector<double> probabilities;
  for (const Trial& trial : made_up(200, 240))
    probabilities.push_back(forest.probability(trial.features));
  return probabilities;
}

void expect_near(const std::vector<double>& actual, const std::string& name, double tolerance) {
  const auto expected = reference(name);
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_NEAR(actual[i], expected[i], tolerance) << name << " " << i;
}

TEST(EqualsScikitLearn, ATreeWhereNoTieDecides) {
  const auto actual = forest_on_four_columns({.trees = 1, .features = 4, .bootstrap = false});
  const auto expected = reference("tree");
  std::size_t compared = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (expected[i] != 0 && expected[i] != 1) continue;
    EXPECT_EQ(actual.at(i), expected[i]) << i;
    ++compared;
  }
  EXPECT_GE(compared, 30U);
}

TEST(EqualsScikitLearn, AForestWithinItsRandomness) {
  expect_near(forest_on_four_columns({.trees = 4000}), "forest", 0.04);
}

TEST(EqualsScikitLearn, TheSvm) {
  expect_near(support_vector_machine(false)(made_up(0, 200))->scores(made_up(200, 240)), "svm",
              3e-3);
  expect_near(support_vector_machine(true)(made_up(0, 200))->scores(made_up(200, 240)),
              "standardised_svm", 3e-3);
}

TEST(EqualsScikitLearn, TheMetrics) {
  Verdicts verdicts;
  for (const Trial& trial : made_up(0, 200))
    verdicts.push_back({trial, trial.features[2], trial.features[2] > 0});
  const Accuracy figures = accuracy(1, verdicts);
  expect_near({*figures.area_under_roc.value, *figures.at_best.value, *figures.at_fixed.value},
              "metrics", 1e-5);
}

TEST(Accuracy, WeighsPeopleByTheirPairsAndSkipsTheUnjudged) {
  const auto verdict = [](Role role, std::size_t owner, double score) {
    return Verdict{{.role = role, .owner = owner}, score, score > 0};
  };
  Verdicts verdicts(3, verdict(Role::owner, 0, 1));
  verdicts.insert(verdicts.end(), {verdict(Role::stranger, 0, -1), verdict(Role::owner, 0, NAN),
                                   verdict(Role::owner, 1, -1), verdict(Role::stranger, 1, -2)});
  const Accuracy figures = accuracy(2, verdicts);
  EXPECT_DOUBLE_EQ(*figures.at_best.value, 1);
  EXPECT_DOUBLE_EQ(*figures.at_fixed.value, (3 * 1 + 1 * 0.5) / 4);
  EXPECT_DOUBLE_EQ(*accepted(2, verdicts, Role::owner).value, 0.75);
}

TEST(Forest, GivesTheShareAmongRowsThatCannotBeSplit) {
  const lab::Examples same{1, {2, 2, 2, 2}, {1, 0, 0, 0}};
  EXPECT_DOUBLE_EQ(RandomForest(same, {.bootstrap = false}, 1).probability(same.features), 0.25);
}

TEST(Ablation, XgboostIgnoresTheFeatureThatIsLeftOut) {
  const Trials tests = made_up(200, 240);
  Trials changed = tests;
  for (Trial& trial : changed) trial.features[2] *= -1;
  const auto without = xgboost(1, 2)(made_up(0, 200));
  EXPECT_EQ(without->scores(tests), without->scores(changed));
  const auto with = xgboost(1)(made_up(0, 200));
  EXPECT_NE(with->scores(tests), with->scores(changed));
}

match::Window sine(double hz, double phase) {
  match::Window window{};
  for (std::size_t i = 0; i < window.size(); ++i)
    window[i] = std::sin(2 * std::numbers::pi * hz * static_cast<double>(i) / 60 + phase);
  return window;
}

/// Ten people in one pairing. Each moment is a sine of its own rate, which both sides share.
struct SineStudy {
  static constexpr std::size_t kPeople = 10;

  SineStudy() : windows(1) {
    study.people = kPeople;
    study.pairings.emplace_back();
    sim::Draws draws(1, 1);
    for (std::size_t person = 0; person < kPeople; ++person) {
      study.pairings[0].set.recordings.emplace_back().person = person;
      for (int i = 0; i < 16; ++i) {
        const double hz = draws.uniform(0.8, 1.8);
        const double phase = draws.uniform(0, 6);
        windows[0].test.push_back(
            {person, person, 0, sine(hz, phase), sine(hz, phase + 0.2), 60 * hz});
      }
    }
    windows[0].training = windows[0].test;
  }

  [[nodiscard]] Trials training(const lab::People& held_out) const {
    return training_trials(study, make_lessons(windows, 1), is_main, held_out);
  }

  Study study;
  std::vector<Windows> windows;
};

void expect_apart(const SineStudy& sines, const Split& split) {
  std::set<std::size_t> trained;
  for (const Trial& trial : sines.training(split.held_out))
    trained.insert({trial.owner, trial.wearer});
  EXPECT_GE(trained.size(), SineStudy::kPeople / 2);
  const Trials tests = make_tests(sines.windows, {split}, 1);
  EXPECT_FALSE(tests.empty());
  for (const Trial& trial : tests) {
    EXPECT_FALSE(trained.contains(trial.owner) || trained.contains(trial.wearer));
    EXPECT_EQ(trial.owner == trial.wearer, trial.role == Role::owner);
  }
}

TEST(Splits, TestEveryoneOnceAndKeepOwnersAndStrangersOutOfTraining) {
  const SineStudy sines;
  EXPECT_EQ(leave_one_out(sines.study, 1).size(), SineStudy::kPeople);
  for (const auto& splits : {leave_one_out(sines.study, 1), by_folds(sines.study, 3, 1)}) {
    for (const Split& split : splits) expect_apart(sines, split);
    for (std::size_t person = 0; person < SineStudy::kPeople; ++person)
      EXPECT_EQ(std::ranges::count_if(splits, [&](const Split& one) { return one.owners[person]; }),
                1);
  }
}

TEST(Validation, SharesNobodyWithTrainingAndLosesNoPair) {
  const SineStudy sines;
  const Trials all = sines.training(lab::People(SineStudy::kPeople));
  const Sides sides = set_aside(all, 1);
  EXPECT_EQ(sides.training.size() + sides.validation.size(), all.size());
  const auto people_in = [&](const Trials& trials) {
    std::set<std::size_t> people;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const auto& moments = sines.windows[0].training;
      const auto worn = std::ranges::find(moments, trials[i].wearable,
                                          [](const Moment& moment) { return &moment.wearable; });
      EXPECT_EQ(worn->person == trials[i].owner, i % 2 == 0);
      people.insert({trials[i].owner, worn->person});
    }
    return people;
  };
  EXPECT_EQ(people_in(sides.validation), (std::set<std::size_t>{1, 6}));
  EXPECT_EQ(people_in(sides.training), (std::set<std::size_t>{0, 2, 3, 4, 5, 7, 8, 9}));
}

TEST(Trials, MimicsShareTheOwnersRateAndShortWindowsStillShowIt) {
  const SineStudy sines;
  Trials tests = make_tests(sines.windows, leave_one_out(sines.study, 1), 1);
  extract_features(tests, 180);
  std::map<Role, std::vector<double>> differences_bpm;
  for (const Trial& trial : tests) differences_bpm[trial.role].push_back(trial.features[0]);
  EXPECT_EQ(differences_bpm[Role::owner].size(), differences_bpm[Role::stranger].size());
  EXPECT_LT(signal::median(differences_bpm[Role::owner]), 1);
  EXPECT_NEAR(signal::median(differences_bpm[Role::mimic]), 2.5, 1.5);
  EXPECT_GT(signal::median(differences_bpm[Role::stranger]), 12);
}

TEST(NetworkInput, IsTheWaveItsDifferenceAndItsSpectrum) {
  std::vector<float> values;
  NetworkInput(360).append(sine(1, 0), values);
  ASSERT_EQ(values.size(), 3U * 360);
  EXPECT_NEAR(values[15], std::numbers::sqrt2, 0.01);
  EXPECT_NEAR(values[360 + 60], std::numbers::sqrt2, 0.02);
  // 1 Hz of 4.
  EXPECT_NEAR(
      static_cast<double>(std::max_element(values.begin() + 720, values.end()) - values.begin()),
      720 + 90, 3);
}

TEST(Siamese, HasThePapersSizes) {
  const auto mebibytes = [](Architecture architecture) {
    return static_cast<double>(siamese(architecture, {.epochs = 0}, 1)({})->bytes()) / (1 << 20);
  };
  EXPECT_NEAR(mebibytes(Architecture::lstm), 12.1, 0.05);
  EXPECT_NEAR(mebibytes(Architecture::resnet18), 14.8, 0.05);
  EXPECT_NEAR(mebibytes(Architecture::rapid), 2.28, 0.2);
}

class SiameseLearning : public testing::TestWithParam<Architecture> {};

TEST_P(SiameseLearning, TellsRatesApartOnNewPeopleAndIsSeeded) {
  const SineStudy sines;
  const Split split = by_folds(sines.study, 3, 1).front();
  const Trials tests = make_tests(sines.windows, {split}, 1);
  const auto train = [&](std::size_t epochs) {
    return siamese(GetParam(), {30, 16, 4, 2, epochs, 1e-2}, 1)(sines.training(split.held_out))
        ->scores(tests);
  };
  const auto scores = train(10);
  Verdicts verdicts;
  for (std::size_t i = 0; i < tests.size(); ++i) verdicts.push_back({tests[i], scores[i]});
  EXPECT_GT(*accuracy(SineStudy::kPeople, verdicts).area_under_roc.value, 0.85);
  EXPECT_EQ(train(1), train(1));
}

INSTANTIATE_TEST_SUITE_P(Backbones, SiameseLearning,
                         testing::Values(Architecture::lstm, Architecture::resnet18,
                                         Architecture::rapid));

TEST(Siamese, StopsFiveEpochsAfterItsBestAndKeepsThoseWeights) {
  const SineStudy sines;
  const Trials trials = sines.training(lab::People(SineStudy::kPeople));
  const auto train = [&](std::size_t epochs) {
    return siamese(Architecture::resnet18, {30, 16, 2, 2, epochs, 1e-2}, 1)(trials);
  };
  const auto unlimited = train(SIZE_MAX);
  const auto best = static_cast<std::size_t>(unlimited->notes().at("best epoch").front());
  EXPECT_GT(best, 1U);
  EXPECT_EQ(unlimited->notes().at("cut short").front(), 0);
  const auto limited = train(best);
  EXPECT_EQ(limited->notes().at("cut short").front(), 1);
  EXPECT_EQ(limited->scores(trials), unlimited->scores(trials));
}

/// A grey ramp that brightens from left to right, in limited range.
struct Ramp {
  Ramp() {
    for (std::size_t i = 0; i < luma.size(); ++i) luma[i] = static_cast<std::uint8_t>(40 + i % 160);
    picture.width = 160;
    picture.height = 120;
    picture.planes = {
        {{luma.data(), 160, 160, 120}, {chroma.data(), 80, 80, 60}, {chroma.data(), 80, 80, 60}}};
  }

  std::vector<std::uint8_t> luma = std::vector<std::uint8_t>(19'200);
  std::vector<std::uint8_t> chroma = std::vector<std::uint8_t>(4800, 128);
  camera::Picture picture;
};

float brightness(const camera::Picture& picture) {
  float mean = 0;
  camera::sample_brightness(picture, picture.whole(), 1, {&mean, 1});
  return mean;
}

TEST(DegradedVideo, DimsWithoutTinting) {
  const Ramp ramp;
  const auto dim = degrader(Degradation::dimmed, 1);
  const camera::Picture dimmed = dim(ramp.picture);
  EXPECT_NEAR(brightness(dimmed), 0.35 * brightness(ramp.picture), 0.002);
  const camera::Crop crop = camera::sample_crop(dimmed, dimmed.whole());
  EXPECT_NEAR(crop[600], crop[602], 0.04);
}

TEST(DegradedVideo, ShakesASmallerPicture) {
  Ramp ramp;
  const auto shake = degrader(Degradation::shaken, 1);
  std::vector<double> means(100);
  for (double& mean : means) {
    ramp.picture.time_s += 1.0 / 30;
    mean = brightness(shake(ramp.picture));
  }
  EXPECT_EQ(shake(ramp.picture).width, 80);
  // A sway of 6% of 120 pixels, at a level of 219 each.
  EXPECT_NEAR(signal::moments(means).deviation, 7.2 / 219 / std::numbers::sqrt2, 0.004);
}

}  // namespace
}  // namespace samepulse::ppgtransid

#include <gtest/gtest.h>

#include <cmath>

#include "eval/match_attempts.hpp"
#include "eval/match_thresholds.hpp"
#include "io/input_error.hpp"
#include "io/models/shipped.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"

namespace samepulse::eval {
namespace {

TEST(Estimate, IntervalsResamplePeopleAndNotTrials) {
  Observations clustered;
  Observations spread;
  for (std::size_t i = 0; i < 1000; ++i) {
    clustered.push_back({i / 100, i < 500 ? 1.0 : 0.0});
    spread.push_back({i % 10, i < 500 ? 1.0 : 0.0});
  }
  EXPECT_EQ(ratio(10, clustered).value, 0.5);
  EXPECT_LE(ratio(10, clustered).interval->low, 0.3);
  EXPECT_EQ(ratio(10, spread).interval->low, 0.5);
  EXPECT_EQ(ratio_of(0, clustered).value, 1);
}

TEST(Estimate, NoErrorsBoundTheRateAndNoTrialsGiveNoFigure) {
  EXPECT_DOUBLE_EQ(error_rate(2, {{0, 0, 100}, {1, 0, 200}}).interval->high, 0.01);
  EXPECT_FALSE(error_rate(2, {}).value);
  EXPECT_EQ(median(2, {{0, 9}, {1, 1}, {1, 4}}).value, 4);
}

TEST(Estimate, AShareOfAllOrNoneHasAnIntervalWithinItsRange) {
  EXPECT_DOUBLE_EQ(proportion(2, {{0, 10, 10}, {1, 20, 20}}).interval->low, 0.9);
  EXPECT_EQ(proportion(2, {{0, 0}, {1, 0}}).interval->high, 1);
  EXPECT_EQ(proportion(2, {{0, 1}, {1, 1}}).interval->low, 0);
}

TEST(Estimate, TheCurveGivesTheKnownAreaAndEqualError) {
  const auto curve = error_curve({2, 4, 5, 6}, {0, 1, 2, 3});
  EXPECT_DOUBLE_EQ(area_under_roc(curve), 14.5 / 16);
  EXPECT_DOUBLE_EQ(equal_error_rate(curve), 0.25);
}

TEST(Thresholds, RareRatesFollowAnExponentialTail) {
  sim::Draws draws(1, 1);
  std::vector<double> scores(5000);
  for (double& score : scores) score = -std::log(1 - draws.uniform());
  EXPECT_NEAR(score_passed_by(scores, 0.1), std::log(10), 0.15);
  EXPECT_NEAR(score_passed_by(scores, 1e-4), std::log(1e4), 1.5);

  const auto easy = fit_thresholds({{scores, {}}});
  std::vector<double> higher = scores;
  for (double& score : higher) score += 5;
  EXPECT_GT(fit_thresholds({{scores, {}}, {{}, higher}})[1], easy[1] + 1);
  EXPECT_TRUE(std::ranges::is_sorted(easy));
}

TEST(Report, UsersTextStaysText) {
  const std::string name = "<script>&\"\xff";
  const Report report{"match",
                      {name},
                      {},
                      {{"paper", {}, {{name, {count_figure("n", "N", 1)}}}, {{name, {}, {}}}}}};
  const std::string html = to_html(report);
  EXPECT_EQ(html.find("<script>"), std::string::npos);
  EXPECT_EQ(html.find('\xff'), std::string::npos);
  EXPECT_NE(html.find("&#60;script&#62;&#38;"), std::string::npos);
  EXPECT_NE(to_json(report).find(R"("person":"<script>&\")"), std::string::npos);
}

TEST(ModelFile, SurvivesSafetensorsAndRefusesDamage) {
  const models::ModelFile model("kind", {{"a", {{2, 2}, {1, 2, 3, 4.5}}},
                                         {"b", {{3}, {}, {-128, 0, 127}}},
                                         {"c", models::Array::list({-1})}});
  const std::string content = to_safetensors(model);
  const auto read = models::parse_model(content);
  EXPECT_EQ(read.kind(), "kind");
  EXPECT_EQ(read.arrays().at("a").shape, model.arrays().at("a").shape);
  EXPECT_EQ(read.arrays().at("a").values, model.arrays().at("a").values);
  for (const char* const name : {"b", "c"})
    EXPECT_EQ(read.arrays().at(name).data(), model.arrays().at(name).data());
  for (std::size_t size = 0; size < content.size(); ++size)
    EXPECT_ANY_THROW(models::parse_model(content.substr(0, size))) << size;

  std::string newer = content;
  newer.replace(newer.find(R"(version":"1")"), 12, R"(version":"9")");
  EXPECT_ANY_THROW(models::parse_model(newer));
  EXPECT_ANY_THROW(models::ModelFile("kind", {{"a", models::Array::list({NAN})}}));
}

TEST(ModelFile, TreesThatLoopOrLeaveTheirArraysAreRefused) {
  const test::TempDir folder;
  for (const float child : {0.0F, 1e9F, -3.0F}) {
    auto arrays = models::ModelFile(models::shipped("match-paper")).arrays();
    arrays["trees.nodes"].values[2] = child;
    const auto path = folder.write("bad", models::to_safetensors({"match-paper", arrays}));
    EXPECT_THROW(models::ModelSet(models::Job::match, {}, path.string()), io::InputError);
  }
}

TEST(Attempts, ReadAVideoAfreshAndStampItLate) {
  const sim::Person person(1);
  const Track token(*sim::open_sensor(person, sim::finger(), 45));
  MatchSet set{{"simulated"}, {{"1", ""}}, {}};
  set.recordings.push_back(
      {{0, 0, "1"}, token, Track(*sim::open_sensor(person, sim::ring(), 45)), 0, true});
  // A camera that holds its pulse back until it sees life, 20 s after it is opened.
  set.recordings[0].read_afresh = [&](double from_s, double to_s) {
    Track look(token.info());
    for (auto i = token.index_at(from_s); i < token.index_at(to_s); ++i) {
      Frame frame = token.frame(i);
      frame.delay_s = std::max(0.0, from_s + 20 - frame.time_s);
      look.append(frame);
    }
    return look;
  };
  const models::ModelSet models(models::Job::match, models::Method::standard, {});

  const auto trials = run_attempts({set, models}, {.strangers = 0, .every_s = {}});
  EXPECT_EQ(std::ranges::count(trials, Role::owner, &MatchTrial::role), 3);
  EXPECT_EQ(std::ranges::count(trials, Role::owner_with_late_stamps, &MatchTrial::role), 12);
  for (const MatchTrial& trial : trials) {
    if (trial.role != Role::owner && trial.role != Role::owner_with_late_stamps) continue;
    EXPECT_EQ(trial.result.decision(), match::Decision::accept);
    EXPECT_GT(trial.result.after_s, 19.99);
    EXPECT_NEAR(trial.wearable_start_s - trial.token_start_s, 0.1, 0.15);
  }
}

TEST(Attempts, FollowTheProtocolAndKeepStrangersWithinTheirFold) {
  MatchSet set{{"simulated"}, {}, {}};
  for (std::size_t i = 0; i < 4; ++i) {
    set.people.push_back({std::to_string(i), ""});
    const sim::Person person(i + 1);
    set.recordings.push_back({{i, 0, "1"},
                              Track(*sim::open_sensor(person, sim::finger(), 50)),
                              Track(*sim::open_sensor(person, sim::ring(), 50))});
  }
  const test::TempDir folder;
  folder.write("model", to_safetensors(models::ModelFile(models::shipped("match-default"))));
  folder.write(models::kFoldIndex, R"({"folds": [{"file": "model", "held_out": ["0", "2"]},
                                                {"file": "model", "held_out": ["1", "3"]}]})");
  const models::ModelSet models(models::Job::match, {}, folder.path().string());

  const auto trials = run_attempts({set, models}, {.strangers = 60, .every_s = {}});
  EXPECT_EQ(std::ranges::count(trials, Role::owner, &MatchTrial::role), 4 * 4);
  EXPECT_GE(std::ranges::count(trials, Role::stranger, &MatchTrial::role), 60);
  EXPECT_GE(std::ranges::count(trials, Role::delayed, &MatchTrial::role), 6);
  for (const MatchTrial& trial : trials) {
    const double apart_s = std::abs(trial.token_start_s - trial.wearable_start_s);
    EXPECT_EQ(trial.wearable, trial.role == Role::stranger ? (trial.token + 2) % 4 : trial.token);
    EXPECT_TRUE(trial.role != Role::owner || apart_s <= 0.05);
    EXPECT_TRUE(trial.role != Role::replay || apart_s >= 9.95);
    const double late_s = trial.token_start_s - trial.wearable_start_s;
    EXPECT_TRUE(trial.role != Role::delayed || (late_s >= 0.45 && late_s <= 2.05));
    EXPECT_TRUE(trial.role != Role::delayed_400_ms || std::abs(late_s - 0.4) <= 0.05);
    EXPECT_TRUE(trial.result.decision() != match::Decision::accept ||
                trial.best_score >= trial.result.score);
  }
}

}  // namespace
}  // namespace samepulse::eval

#include <gmock/gmock.h>

#include <cmath>
#include <iterator>
#include <set>
#include <sstream>

#include "pulseoblivion/coiflet.hpp"
#include "pulseoblivion/elliptic_envelope.hpp"
#include "pulseoblivion/grad_cam.hpp"
#include "pulseoblivion/isolation_forest.hpp"
#include "pulseoblivion/kernel_density.hpp"
#include "pulseoblivion/kernel_pca.hpp"
#include "pulseoblivion/mutual_information.hpp"
#include "pulseoblivion/protocol.hpp"
#include "reproduce/results.hpp"
#include "reproduce/svm.hpp"
#include "reproduce/trainings.hpp"
#include "reproduce/tsne.hpp"
#include "sim/data_set.hpp"
#include "support/files.hpp"

namespace samepulse::pulseoblivion {
namespace {

using reproduce::Matrix;
using reproduce::Numbers;
using testing::HasSubstr;
using Vector = std::vector<double>;

Vector stored(const std::string& name) {
  const std::string text =
      test::read_file(test::source_tree("tests/research/pulseoblivion/reference.txt"));
  std::istringstream row(text.substr(text.find("\n" + name + " ") + name.size() + 1));
  return {std::istream_iterator<double>(row), {}};
}

Matrix points(const std::string& name) {
  const Vector values = stored(name);
  return {3, {values.begin(), values.end()}};
}

template <typename Values>
void expect_stored(const std::string& name, const Values& actual, double tolerance) {
  const Vector expected = stored(name);
  ASSERT_EQ(actual.size(), expected.size()) << name;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(actual[i], expected[i], tolerance * std::max(1.0, std::abs(expected[i])))
        << name << " " << i;
  }
}

Vector at_queries(const std::function<double(std::span<const float>)>& function) {
  const Matrix queries = points("Q");
  Vector values(queries.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = function(queries[i]);
  return values;
}

template <typename Fitted>
Vector decisions(const Fitted& fitted) {
  return at_queries(std::bind_front(&Fitted::decision, &fitted));
}

TEST(EqualsPyWavelets, TheCoifletTransform) {
  expect_stored("coiflet", coiflet_transform(stored("wave")), 1e-6);
}

TEST(EqualsSciPy, TheKernelDensity) {
  const Vector wave = stored("wave");
  const auto density = [&](auto at) { return kernel_density(wave, scott_bandwidth(wave), at[0]); };
  expect_stored("kernel_density", at_queries(density), 1e-6);
}

TEST(EqualsScikitLearn, MutualInformation) {
  const Vector all = stored("X");
  const Vector labels = stored("classes");
  const std::vector<std::size_t> classes(labels.begin(), labels.end());
  Vector information;
  for (std::size_t feature = 0; feature < 3; ++feature) {
    Vector column;
    for (std::size_t i = feature; i < all.size(); i += 3) column.push_back(all[i]);
    information.push_back(mutual_information(column, classes));
  }
  expect_stored("mutual_information", information, 1e-6);
}

TEST(EqualsScikitLearn, KernelPca) {
  const KernelPca components(points("X"), 4);
  const Matrix queries = points("Q");
  Matrix projected{4};
  for (std::size_t i = 0; i < queries.size(); ++i) projected.add(components.transform(queries[i]));
  expect_stored("kernel_pca", projected.values, 1e-4);
}

TEST(EqualsScikitLearn, IsolationForestOnAverageOverManyTrees) {
  expect_stored("isolation_forest", decisions(IsolationForest(points("X"), {1, 0}, 5000)), 0.008);
}

TEST(EqualsScikitLearn, MinimumCovarianceDeterminantAndItsEnvelope) {
  const Ellipsoid ellipsoid = minimum_covariance_determinant(points("X"), {1, 0});
  expect_stored("mcd_location", ellipsoid.centre, 1e-5);
  expect_stored("mcd_distances", at_queries(std::bind_front(&Ellipsoid::distance, &ellipsoid)),
                1e-5);
  expect_stored("elliptic_envelope", decisions(EllipticEnvelope(points("X"), {1, 0})), 1e-4);
}

TEST(EqualsScikitLearn, BothSupportVectorMachines) {
  const Vector labels = stored("labels");
  const std::vector<float> classes(labels.begin(), labels.end());
  // Each solver stops within 0.001 of the optimum.
  expect_stored("one_class_svm", decisions(reproduce::Svm::one_class(points("X"))), 3e-3);
  expect_stored("svc", decisions(reproduce::Svm::classifier(points("X"), classes)), 3e-3);
}

TEST(EqualsScikitLearn, TsneInItsAffinitiesAndHowWellItFitsThem) {
  const Vector affinities = reproduce::tsne_affinities(points("X"), 10);
  expect_stored("tsne_affinities", std::span(affinities).first(60), 1e-6);

  const auto places = reproduce::tsne(points("X"), {.perplexity = 10});
  double total = 0;
  double divergence = 0;
  for (std::size_t pair = 0; pair < affinities.size(); ++pair) {
    if (pair / 60 == pair % 60) continue;
    const eval::Point first = places[pair / 60];
    const eval::Point second = places[pair % 60];
    const double closeness =
        1 / (1 + std::pow(std::hypot(first.x - second.x, first.y - second.y), 2));
    total += closeness;
    if (affinities[pair] > 0)
      divergence += affinities[pair] * std::log(affinities[pair] / closeness);
  }
  EXPECT_LT(divergence + std::log(total), 1.3 * stored("tsne_divergence").front());
}

TEST(Detectors, IdenticalPointsGiveFiniteAnswers) {
  const Matrix same{3, std::vector<float>(60, 1)};
  const std::vector<float> far{9, 9, 9};
  EXPECT_LT(EllipticEnvelope(same, {1, 0}).decision(far), 0);
  EXPECT_TRUE(std::isfinite(IsolationForest(same, {1, 0}).decision(far)));
  EXPECT_LT(reproduce::Svm::one_class(same).decision(far), 0);
}

const models::ModelSet& shipped(models::Method method) {
  static const models::ModelSet paper(models::Job::guard, models::Method::paper, std::nullopt);
  static const models::ModelSet ours(models::Job::guard, models::Method::standard, std::nullopt);
  return method == models::Method::paper ? paper : ours;
}

TEST(GradCam, FollowsTheGradientsOfTheCoreEncoder) {
  const nn::Model& model = shipped(models::Method::paper).only();
  nn::DenseNetwork encoder(model, "encoder", signal::kBeatSamples);
  std::vector<float> beat(signal::kBeatSamples);
  for (std::size_t i = 0; i < beat.size(); ++i) beat[i] = std::sin(static_cast<float>(i) / 12);
  const auto run = encoder.run(beat);
  const Vector embedding(run.begin(), run.end());
  const Vector heat = grad_cam(model, beat);
  EXPECT_GT(std::ranges::max(heat), 0.1);
  for (std::size_t i = 0; i < beat.size(); ++i) {
    auto nudged = beat;
    nudged[i] *= 1.002F;
    const auto moved = encoder.run(nudged);
    double expected = 0;
    for (std::size_t unit = 0; unit < embedding.size(); ++unit)
      expected += std::max(0.0, (moved[unit] - embedding[unit]) / 0.002);
    EXPECT_NEAR(heat[i], expected, 0.01) << i;
  }
}

/// Six simulated people with two sessions each.
const Cohort& cohort() {
  static const Cohort made = [] {
    const test::TempDir folder;
    sim::write_data_set(folder / "set", {.people = 6, .sessions = 2, .duration_s = 150},
                        [](std::size_t, std::size_t) {});
    const reproduce::Run run{
        reproduce::Size::tiny, 1, std::nullopt, {(folder / "set/guard.csv").string()}, {},
        {folder / "steps", ""}};
    return Cohort(find_data_sets(run, models::Job::guard, {}).found.front(), 140,
                  &shipped(models::Method::standard).only(), {});
  }();
  return made;
}

TEST(Splits, KeepEachPersonOnOneSideAndTestEveryoneOnceInAPair) {
  for (std::size_t index = 0; index < 6; index += 2) {
    const Split split = cohort().split(index, 1);
    std::set<std::size_t> trained;
    for (const std::size_t i : split.training) trained.insert(cohort().person(i));
    EXPECT_EQ(trained.size(), 3U);
    for (const std::size_t i : split.test) EXPECT_FALSE(trained.contains(cohort().person(i)));
    EXPECT_EQ(cohort().split(index + 1, 1).test, split.training);
  }
}

TEST(Templates, TheOneForAnyDetectorVotesAsTheCoreDoes) {
  const nn::Model& model = shipped(models::Method::paper).only();
  nn::DenseNetwork network(model, "encoder", signal::kBeatSamples);
  const auto encode = [&](std::span<const float> beat) {
    const auto embedding = network.run(beat);
    return std::vector<float>(embedding.begin(), embedding.end());
  };
  const auto core = core_template(model, {});
  const auto general = detector_template(encode, Detector::local_outlier_factor, {}, {1, 0});
  const Cut own = cut(cohort().beats[0], 60, 10);
  core->enrol(own.buffer);
  general->enrol(own.buffer);
  std::set<double> scores;
  for (std::size_t i = 0; i < own.windows.size(); ++i) {
    for (const Window& window :
         {own.windows[i], cut(cohort().beats[i + 1], 60, 10).windows.at(0)}) {
      EXPECT_EQ(general->vote(window).score, core->vote(window).score);
      scores.insert(core->vote(window).score);
    }
    core->move_on(own.windows[i], true);
    general->move_on(own.windows[i], true);
  }
  EXPECT_GT(scores.size(), 2U);
}

struct Log {
  std::vector<std::size_t> enrolled;
  std::vector<std::size_t> learned;
};

/// Passes whatever comes from a person who is in its buffer, and logs recordings.
class Oracle final : public Template {
 public:
  explicit Oracle(Log& log) : log_(log) {}

  void enrol(const Window& buffer) override {
    for (const Beat* beat : buffer) {
      log_.enrolled.push_back(recording_of(beat));
      known_.insert(cohort().person(recording_of(beat)));
    }
  }
  Vote vote(const Window& window) override {
    const bool known = known_.contains(cohort().person(recording_of(window.front())));
    return {known ? 1.0 : 0.0, known};
  }
  void move_on(const Window& window, bool learn) override {
    if (learn) log_.learned.push_back(recording_of(window.front()));
  }

 private:
  static std::size_t recording_of(const Beat* beat) {
    const auto& all = cohort().beats;
    const auto holds = [beat](const std::vector<Beat>& beats) {
      return std::ranges::any_of(beats, [beat](const Beat& one) { return &one == beat; });
    };
    return static_cast<std::size_t>(std::ranges::find_if(all, holds) - all.begin());
  }

  Log& log_;
  std::set<std::size_t> known_;
};

std::optional<Outcome> play(const Experiment& experiment, std::size_t recording, Log& log) {
  const auto make = [&](guard::PaperSettings) { return std::make_unique<Oracle>(log); };
  return Protocol(cohort(), {0, 1, 2, 3, 4, 5}, experiment).play(recording, make, {1, 0});
}

TEST(Protocol, StrangersAreOtherPeopleAndAreNeverLearned) {
  Log log;
  const Outcome outcome = play({}, 1, log).value();
  EXPECT_EQ(outcome.owner_passed, 1);
  EXPECT_EQ(outcome.strangers_passed, 0);
  EXPECT_EQ(outcome.equal_error, 0);
  EXPECT_EQ(log.enrolled, std::vector<std::size_t>(60, 1));
  EXPECT_EQ(log.learned, std::vector<std::size_t>(static_cast<std::size_t>(outcome.windows), 1));
}

TEST(Protocol, CorruptionPlantsOneStrangersBeats) {
  Log log;
  EXPECT_EQ(play({.updates = false, .corruption = 0.3}, 1, log).value().intruder_passed, 1);
  EXPECT_EQ(std::ranges::count(log.enrolled, 1), 42);
  EXPECT_EQ(std::ranges::count(log.enrolled, log.enrolled.back()), 18);
  EXPECT_NE(cohort().person(log.enrolled.back()), cohort().person(1));
  EXPECT_TRUE(log.learned.empty());
}

TEST(Protocol, AKeptTemplateComesFromTheFirstSession) {
  Log log;
  EXPECT_FALSE(play({.enrolment = Enrolment::first_visit}, 0, log));
  EXPECT_TRUE(play({.enrolment = Enrolment::first_visit}, 1, log));
  EXPECT_EQ(log.enrolled, std::vector<std::size_t>(60, 0));
  EXPECT_EQ(log.learned.front(), 0U);
  EXPECT_EQ(log.learned.back(), 1U);
}

TEST(Steps, ComeBackExactlyAndOnlyUnderTheSameKey) {
  const test::TempDir folder;
  const reproduce::Steps steps(folder.path(), "seed 1");
  int runs = 0;
  const auto work = [&] {
    ++runs;
    return Numbers{{"values", {0.1, HUGE_VAL, NAN}}};
  };
  const auto value = [&](const reproduce::Steps& store) { return store.once("a", work)["values"]; };
  value(steps);
  EXPECT_THAT(value({folder.path(), "seed 1"}),
              testing::ElementsAre(0.1, HUGE_VAL, testing::IsNan()));
  EXPECT_EQ(runs, 1);
  value({folder.path(), "seed 2"});
  value(steps.keyed("other data"));
  EXPECT_EQ(runs, 3);

  for (const auto& file : std::filesystem::directory_iterator(folder.path()))
    std::filesystem::resize_file(file, file.file_size() - 1);
  EXPECT_EQ(value(steps).front(), 0.1);
  EXPECT_EQ(runs, 4);
}

TEST(Report, SaysWhereTrainingRanAndWhetherALimitEndedIt) {
  using reproduce::note_training;
  std::vector steps{note_training({25}, {5, 30}, "cuda"), note_training({90}, {5, SIZE_MAX}, "cpu"),
                    Numbers{}};
  EXPECT_THAT(reproduce::describe_trainings("A", steps),
              testing::AllOf(HasSubstr("2 trainings (1 on a GPU)"), HasSubstr("25 to 90 epochs"),
                             HasSubstr("until validation stopped improving")));
  steps.push_back(note_training({26}, {5, 30}, "cpu"));
  EXPECT_THAT(reproduce::describe_trainings("A", steps), HasSubstr("cut 1 short"));
}

TEST(Report, ClaimsNoCertaintyWhereEveryoneHasTheSameFigure) {
  const auto shown = [](double second_persons) {
    return format_cell(reproduce::Cell(eval::ratio(2, {{0, 1}, {1, second_persons}})),
                       eval::Unit::share);
  };
  EXPECT_EQ(shown(1), "100.0%");
  EXPECT_EQ(shown(0.5), "75.0% (50.0-100.0)");
}

TEST(Report, ShowsThreeLinesAndKeepsUsersTextAsText) {
  const std::string markup = "<i>&";
  reproduce::Exhibit exhibit{"table", markup, markup, markup, markup, {{"far", markup}}};
  exhibit.rows.push_back({markup, markup, reproduce::percents({93.5}), {0.5}, {markup}});
  reproduce::Chart chart{markup, {.label = markup, .categories = {markup}}, {markup}};
  chart.bars.push_back({markup, {{0, 1}}});
  chart.series.push_back(
      {.name = markup, .points = {{0, 1}, {0, NAN}}, .spread = {{0, 2}, {0, NAN}}});
  exhibit.charts.push_back(chart);
  const reproduce::Results results{
      markup, markup, {{{markup, markup}}, {{markup, markup, markup}}}, {exhibit}, {markup}};
  const std::string html = to_html(results, {markup, reproduce::Size::full, 1});
  EXPECT_THAT(html, testing::Not(HasSubstr("<i>")));
  EXPECT_THAT(html, testing::Not(HasSubstr("nan")));
  EXPECT_THAT(html, HasSubstr("printed</td><td>93.5%"));
  EXPECT_THAT(html, HasSubstr("s method</td><td>50.0%"));
  EXPECT_THAT(html, HasSubstr("default method</td><td>&#60;i"));
}

}  // namespace
}  // namespace samepulse::pulseoblivion

#include <gtest/gtest.h>

#include <cmath>
#include <iterator>
#include <numbers>
#include <sstream>

#include "core/guard/local_outlier_factor.hpp"
#include "core/match/paper_features.hpp"
#include "core/nn/products.hpp"
#include "core/signal/savitzky_golay.hpp"
#include "core/signal/spline_baseline.hpp"
#include "support/files.hpp"

namespace samepulse {
namespace {

using Vector = std::vector<double>;

Vector wave(std::size_t count, double rate_hz, double hz, double phase) {
  Vector values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double t = static_cast<double>(i) / rate_hz;
    const double angle = 2 * std::numbers::pi * hz * t;
    values[i] = std::sin(angle + phase) + 0.4 * std::sin(1.7 * angle + 2 * phase) +
                0.1 * std::sin(37 * t * t);
  }
  return values;
}

Vector first_wave() {
  return wave(360, 60, 1.2, 0.3);
}
Vector second_wave() {
  return wave(360, 60, 0.9, 1.1);
}

/// Compares every `step`th value with a row of reference.txt.
void expect_reference(const std::string& name, const Vector& actual, std::size_t step,
                      double tolerance = 1e-8) {
  const std::string text = test::read_file(test::source_tree("tests/core/reference.txt"));
  std::istringstream row(text.substr(text.find("\n" + name + " ") + name.size() + 1));
  const Vector expected(std::istream_iterator<double>(row), {});
  ASSERT_GE(expected.size(), 12U);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(actual.at(i * step), expected[i], tolerance * std::max(1.0, std::abs(expected[i])))
        << name << " " << i;
  }
}

TEST(Reference, CausalBandPassEqualsSciPy) {
  signal::BandPass filter({0.5, 8}, 3, 100);
  Vector values = wave(200, 100, 1.2, 0.3);
  for (double& value : values) value = filter.step(value);
  expect_reference("causal", values, 10);
}

TEST(Reference, ZeroPhaseBandPassEqualsSciPy) {
  Vector values = first_wave();
  for (double& value : values) value += 5;
  Vector scratch(120);
  signal::BandPass({0.5, 2}, 2, 60).filter_both_ways(values, 120, scratch);
  expect_reference("both_ways", values, 18);
}

TEST(Reference, SavitzkyGolayEqualsSciPyUpToBothEnds) {
  const Vector values = first_wave();
  Vector smoothed(20);
  signal::SavitzkyGolay(11, 3).smooth(signal::Values(values).last(20), smoothed);
  expect_reference("savgol", smoothed, 1);
}

TEST(Reference, SplineDetrendingEqualsSciPy) {
  Vector values = first_wave();
  const std::vector<std::size_t> feet{0, 37, 90, 151, 200, 270, 359};
  signal::SplineBaseline(feet.size()).remove(values, feet);
  expect_reference("spline", values, 18);
}

TEST(Reference, WelchEqualsSciPy) {
  signal::Welch welch(240, 1024, 60);
  Vector shares(welch.bins());
  welch.power_shares(first_wave(), shares);
  expect_reference("welch", shares, 3);
}

TEST(Reference, PairFeaturesEqualSciPy) {
  match::Window first{};
  match::Window second{};
  std::ranges::copy(first_wave(), first.begin());
  std::ranges::copy(second_wave(), second.begin());
  const auto features = match::PaperFeatureExtractor().extract(first, second);
  expect_reference("features", {features.begin() + 6, features.end()}, 1, 1e-5);
}

TEST(Reference, BeatFeaturesOfTwoSinesAreThoseOfTheirPeriods) {
  match::Window slow{};
  match::Window fast{};
  for (std::size_t i = 0; i < slow.size(); ++i) {
    slow[i] = std::sin(2 * std::numbers::pi * static_cast<double>(i) / 60);
    fast[i] = std::sin(2 * std::numbers::pi * static_cast<double>(i) / 40);
  }
  const auto features = match::PaperFeatureExtractor().extract(slow, fast);
  const Vector expected{90 - 60, 0, 0.5 - 1.0 / 3, 0, 0, 0};
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_NEAR(features[i], expected[i], 1e-3) << match::kPaperFeatureNames[i];
}

Vector outlier_factors(std::size_t points, std::size_t older_points) {
  const auto point = [](const Vector& values, std::size_t i, double scale) {
    return std::array{static_cast<float>(scale * values[i]),
                      static_cast<float>(scale * values[i + 120]),
                      static_cast<float>(scale * values[i + 240])};
  };
  guard::LocalOutlierFactor detector(3, points, 30);
  for (std::size_t i = 0; i < older_points; ++i) detector.add(point(second_wave(), i, 1.5));
  for (std::size_t i = 0; i < points; ++i) detector.add(point(first_wave(), i, 1));
  Vector factors;
  for (std::size_t i = 0; i < 120; i += 10)
    factors.push_back(detector.factor(point(second_wave(), i, 1.5)));
  return factors;
}

TEST(Reference, LocalOutlierFactorEqualsScikitLearn) {
  expect_reference("lof", outlier_factors(60, 0), 1, 1e-5);
  expect_reference("lof_few", outlier_factors(12, 0), 1, 1e-5);
}

TEST(Reference, AFullOutlierDetectorForgetsItsOldestPoints) {
  expect_reference("lof", outlier_factors(60, 25), 1, 1e-5);
}

TEST(Reference, OutlierFactorsHoldForDuplicatesAndForPointsThatAreNoNumbers) {
  guard::LocalOutlierFactor detector(1, 40, 5);
  // Each point has three twins, and eight or four more at a distance of 1, so every reach is 1.
  for (int i = 0; i < 40; ++i) detector.add(std::array{static_cast<float>(i % 10)});
  EXPECT_NEAR(detector.factor(std::array{4.0F}), 1, 1e-6);
  EXPECT_NEAR(detector.factor(std::array{12.0F}), (4 * 3 + 4) / 5.0, 1e-6);
  EXPECT_FALSE(detector.factor(std::array{NAN}) <= 1.5);
  detector.add(std::array{NAN});
  EXPECT_NEAR(detector.factor(std::array{4.0F}), 1, 1e-6);
}

TEST(Reference, ALayerOfAnySizeEqualsThePlainLoopExactly) {
  for (const auto& [inputs, outputs] : {std::pair{3UL, 1UL}, {97UL, 33UL}, {531UL, 267UL}}) {
    const auto floats = [](std::size_t count, double lowest) {
      std::vector<float> values;
      values.reserve(count);
      for (const double value : wave(count, 7, 1, 0))
        values.push_back(static_cast<float>(std::max(value, lowest)));
      return values;
    };
    const auto input = floats(inputs, 0);
    const auto weights = floats(inputs * outputs, -9);
    std::vector<float> expected = floats(outputs, -9);
    std::vector<float> sums(outputs);
    nn::add_products(input, weights, expected, 0.5F, sums);
    for (std::size_t i = 0; i < weights.size(); ++i)
      expected[i % outputs] += input[i / outputs] * weights[i];
    for (float& sum : expected) sum = std::max(sum, sum / 2);
    EXPECT_EQ(sums, expected);
  }
}

}  // namespace
}  // namespace samepulse

#include "core/camera/fusion.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <vector>

#include "core/camera/pulse_liveness.hpp"
#include "core/camera/rhythm_advance.hpp"
#include "core/camera/skin_pulse.hpp"
#include "core/signal/statistics.hpp"
#include "support/allocations.hpp"

namespace samepulse::camera {
namespace {

using Wave = std::function<double(double)>;

constexpr double kTurn = 2 * std::numbers::pi;
constexpr std::size_t kCrops = 600;

/// Its beats come up to 80 ms early and late. That rhythm may be behind.
double blood_at(double time_s, double behind_s) {
  return std::sin(kTurn * 1.5 * (time_s + 0.08 * std::sin(kTurn * 0.2 * (time_s - behind_s))));
}

double blood(double time_s) {
  return blood_at(time_s, 0);
}

Wave white_noise() {
  return [engine = std::minstd_rand(1)](double /*time_s*/) mutable {
    return std::normal_distribution()(engine);
  };
}

double time_of(std::size_t crop) {
  return static_cast<double>(crop) / kCropRateHz;
}

/// Gives a wave in bursts, whatever it is shown, and nothing for the crops after the last burst.
class Scripted final : public Extractor {
 public:
  explicit Scripted(Wave wave, std::size_t burst = 1, Timing timing = {})
      : wave_(std::move(wave)), values_(burst), timing_(timing) {}

  [[nodiscard]] Timing timing() const override { return timing_; }
  std::span<const float> push(const Crop& /*crop*/) override {
    values_[crops_ % values_.size()] = static_cast<float>(wave_(time_of(crops_)));
    return std::span(values_).first(++crops_ % values_.size() == 0 ? values_.size() : 0);
  }
  std::span<const float> finish() override {
    crops_ = 0;
    return {};
  }

 private:
  Wave wave_;
  std::vector<float> values_;
  Timing timing_;
  std::size_t crops_ = 0;
};

std::vector<double> extract(
    Extractor& extractor,
    const std::function<Crop(double)>& crop_at = [](double /*time_s*/) { return Crop{}; }) {
  std::vector<double> pulse;
  for (std::size_t i = 0; i < kCrops; ++i)
    std::ranges::copy(extractor.push(crop_at(time_of(i))), back_inserter(pulse));
  std::ranges::copy(extractor.finish(), back_inserter(pulse));
  EXPECT_EQ(pulse.size(), kCrops);
  return pulse;
}

/// The correlation, from `from_s` on.
double agreement(const std::vector<double>& pulse, double from_s = 2, const Wave& wave = blood) {
  std::vector<double> wanted(pulse.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = wave(time_of(i));
  const std::size_t first = signal::samples_in(from_s, kCropRateHz);
  return signal::pearson(std::span(pulse).subspan(first), std::span(wanted).subspan(first));
}

/// Simulated skin, which blood darkens, most of all in green.
Crop skin_at(double time_s, double light = 1) {
  const std::array tone{0.7, 0.5, 0.4};
  Crop crop;
  for (std::size_t i = 0; i < crop.size(); ++i) {
    const double absorbed = 0.004 * kBloodSignature[i % 3] * blood(time_s);
    crop[i] = static_cast<float>(light * tone[i % 3] * (1 - absorbed));
  }
  return crop;
}

TEST(SkinPulse, GivesTheUprightPulseAtOnceAndForgetsAStretch) {
  SkinPulse skin;
  const auto steady = [](double time_s) { return skin_at(time_s); };
  const std::vector<double> pulse = extract(skin, steady);
  EXPECT_GT(agreement(pulse), 0.85);
  EXPECT_EQ(extract(skin, steady), pulse);
  EXPECT_EQ(skin.push(skin_at(0)).size(), 1);
}

TEST(SkinPulse, CancelsALightThatFlickersMoreThanThePulse) {
  SkinPulse skin;
  const auto flickering = [](double time_s) {
    return skin_at(time_s, 1 + 0.008 * std::sin(13 * time_s));
  };
  EXPECT_GT(agreement(extract(skin, flickering)), 0.65);
}

TEST(SkinPulse, LeavesOutAMouthThatMovesAndIsNotDrawnToAFrozenPatch) {
  SkinPulse skin;
  const auto talking = [](double time_s) {
    Crop crop = skin_at(time_s);
    constexpr std::size_t kRow = 3 * kCropSide;
    std::copy_n(skin_at(0).begin(), 6 * kRow, crop.begin());
    std::copy_n(skin_at(time_s, 1 + 0.1 * std::sin(13 * time_s)).begin(), 8 * kRow,
                crop.end() - 8 * kRow);
    return crop;
  };
  EXPECT_GT(agreement(extract(skin, talking)), 0.8);
}

TEST(SkinPulse, GivesZeroForBlack) {
  SkinPulse skin;
  EXPECT_EQ(extract(skin), std::vector<double>(kCrops));
}

TEST(Fusion, FollowsThePartThatBeatsWhateverItsScale) {
  Fusion fusion;
  fusion.add(std::make_unique<Scripted>([](double time_s) { return 1e-4 * blood(time_s); }), 1);
  fusion.add(std::make_unique<Scripted>(white_noise()), 1);
  // Equal shares would give 0.7.
  EXPECT_GT(agreement(extract(fusion), 4), 0.9);
}

TEST(Fusion, APartOfLittleTrustIsNeverTheOnlyPulse) {
  Fusion fusion;
  fusion.add(std::make_unique<Scripted>(white_noise()), 1);
  fusion.add(std::make_unique<Scripted>(blood), 0.07);
  // By its own repetition it would give over 0.5.
  EXPECT_LT(agreement(extract(fusion), 4), 0.35);
}

TEST(FacePulseLiveness, TakesAPulseButNoStepOfTheWhiteBalance) {
  const auto most_evidence = [](const std::function<Crop(double)>& crop_at) {
    FacePulseLiveness liveness;
    return std::ranges::max(extract(liveness, crop_at));
  };
  EXPECT_GT(most_evidence([](double time_s) { return skin_at(time_s); }), 1);
  for (const float gain : {0.97F, 1.005F, 1.01F, 1.03F}) {
    const auto stepped = [gain](double time_s) {
      Crop crop = skin_at(0);
      for (std::size_t i = 1; time_s > 5 && i < crop.size(); i += 3) crop[i] *= gain;
      return crop;
    };
    EXPECT_LT(most_evidence(stepped), 1) << gain;
  }
}

TEST(Fusion, LinesUpPartsThatLeadOrComeInBurstsAndSkipsAWarmUp) {
  const auto leading = [](double time_s) { return (time_s < 1.9 ? -1 : 1) * blood(time_s + 0.1); };
  Fusion fusion;
  fusion.add(std::make_unique<Scripted>(blood, 70), 1);
  fusion.add(std::make_unique<Scripted>(blood), 1);
  fusion.add(std::make_unique<Scripted>(leading, 1, Extractor::Timing{60, 0.1}), 3);
  const std::vector<double> pulse = extract(fusion);
  EXPECT_GT(agreement(pulse, 1), 0.98);
  EXPECT_EQ(extract(fusion), pulse);
}

TEST(Fusion, GoesOnWithoutADroppedNetworkAndAllocatesNothing) {
  Fusion fusion;
  fusion.add(std::make_unique<SkinPulse>(), 1);
  fusion.add(std::make_unique<Scripted>(blood, 70), 1, Network::tn_rppg);
  fusion.add(std::make_unique<RhythmAdvance>(std::make_unique<Scripted>(blood), 0.3), 1,
             Network::me_rppg);
  const std::size_t before = test::allocation_count();
  std::size_t values = 0;
  for (std::size_t i = 0; i < 200; ++i) values += fusion.push(skin_at(time_of(i))).size();
  EXPECT_EQ(values, 140);
  EXPECT_TRUE(fusion.drop(Network::tn_rppg));
  EXPECT_FALSE(fusion.drop(Network::tn_rppg));
  EXPECT_TRUE(fusion.drop(Network::me_rppg));
  EXPECT_EQ(fusion.push(skin_at(time_of(200))).size(), 61);
  EXPECT_TRUE(fusion.finish().empty());
  EXPECT_EQ(test::allocation_count(), before);
}

TEST(RhythmAdvance, MovesTheRhythmAndKeepsTheBeats) {
  const auto late = [](double time_s) { return blood_at(time_s, 0.4); };
  RhythmAdvance advance(std::make_unique<Scripted>(late), 0.4);
  const std::vector<double> pulse = extract(advance);
  EXPECT_GT(agreement(pulse, 5), 0.98);
  EXPECT_GT(agreement(pulse, 5), agreement(pulse, 5, late));
}

}  // namespace
}  // namespace samepulse::camera

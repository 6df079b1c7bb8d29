#include "core/camera/pulse_stream.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "core/camera/fingertip.hpp"
#include "core/camera/pbv.hpp"
#include "core/camera/pos.hpp"
#include "support/allocations.hpp"

namespace samepulse::camera {
namespace {

double blood_at(double time_s) {
  return std::sin(2 * std::numbers::pi * 1.2 * time_s);
}

/// Simulated skin, which blood darkens, most of all in green.
Crop skin_at(double time_s, double light = 1) {
  const std::array tone{0.7, 0.5, 0.4};
  const std::array absorption{0.003, 0.008, 0.005};
  Crop crop;
  for (std::size_t i = 0; i < crop.size(); ++i) {
    crop[i] = static_cast<float>(light * tone[i % 3] * (1 - absorption[i % 3] * blood_at(time_s)));
  }
  return crop;
}

double agreement_with_blood(const std::vector<Frame>& frames) {
  double mean = 0;
  for (const Frame& frame : frames) mean += frame.pulse[0] / static_cast<double>(frames.size());
  double product = 0;
  double pulse_power = 0;
  double blood_power = 0;
  for (const Frame& frame : frames) {
    product += (frame.pulse[0] - mean) * blood_at(frame.time_s);
    pulse_power += std::pow(frame.pulse[0] - mean, 2);
    blood_power += std::pow(blood_at(frame.time_s), 2);
  }
  return product / std::sqrt(pulse_power * blood_power);
}

/// Gives each crop's first sample.
class Echo final : public Extractor {
 public:
  explicit Echo(Timing timing = {}) : timing_(timing) {}

  [[nodiscard]] Timing timing() const override { return timing_; }
  std::span<const float> push(const Crop& crop) override { return std::span(crop).first(1); }
  std::span<const float> finish() override { return {}; }

 private:
  Timing timing_;
};

struct Collector {
  explicit Collector(Extractor& extractor)
      : stream(extractor, [this](const Frame& frame) { frames.push_back(frame); }) {}

  void push_clock(double time_s) { stream.push(time_s, {static_cast<float>(time_s)}); }

  std::vector<Frame> frames;
  PulseStream stream;
};

TEST(Pos, GivesTheUprightPulseInTimeUnderFlickeringLight) {
  PosExtractor pos;
  Collector collector(pos);
  for (int i = 0; i <= 300; ++i) {
    const double time_s = i / 30.0;
    collector.stream.push(time_s, skin_at(time_s, 1 + 0.05 * std::sin(11 * time_s)));
  }
  EXPECT_NEAR(collector.frames.back().delay_s, 1.6, 0.05);
  collector.stream.finish(10);
  EXPECT_EQ(collector.frames.size(), 299);
  EXPECT_GT(agreement_with_blood(collector.frames), 0.99);
}

TEST(Pbv, GivesTheUprightPulseInTimeUnderFlickerAndAgainAfterAHole) {
  Pbv pbv;
  for (const double flicker : {0.0, 0.004}) {
    Collector collector(pbv);
    for (int i = 0; i <= 300; ++i) {
      const double time_s = i / 30.0;
      collector.stream.push(time_s, skin_at(time_s, 1 + flicker * std::sin(11 * time_s)));
    }
    EXPECT_NEAR(collector.frames.back().delay_s, 2.1, 0.06);
    collector.stream.finish(10);
    EXPECT_EQ(collector.frames.size(), 299);
    EXPECT_GT(agreement_with_blood(collector.frames), 0.85) << flicker;
  }
  for (int i = 0; i < 63; ++i) EXPECT_TRUE(pbv.push({}).empty());
  EXPECT_EQ(pbv.push({}).front(), 0);
}

TEST(Pos, GivesZeroForFlatAndBlackColours) {
  for (const Rgb colour : {Rgb{0.6, 0.4, 0.3}, Rgb{}}) {
    Pos pos(30);
    for (std::size_t i = 0; i < pos.delay_frames(); ++i) EXPECT_FALSE(pos.step(colour));
    EXPECT_NEAR(pos.step(colour).value(), 0, 1e-12);
  }
}

TEST(Fingertip, GivesTheUprightPulse) {
  Fingertip fingertip;
  Collector collector(fingertip);
  for (int i = 0; i <= 250; ++i) collector.stream.push(i / 25.0, skin_at(i / 25.0));
  EXPECT_GT(agreement_with_blood(collector.frames), 0.999);
}

TEST(PulseStream, GoesByTheTimesAtAnyFrameRate) {
  for (const double rate_hz : {15.0, 29.03, 60.0}) {
    Echo echo;
    Collector collector(echo);
    for (int i = 0; i < 4 * rate_hz; ++i) {
      if (i % 7 != 3) collector.push_clock(i / rate_hz + 0.004 * (i % 3));
    }
    EXPECT_NEAR(static_cast<double>(collector.frames.size()), 118, 3);
    for (const Frame& frame : collector.frames) EXPECT_NEAR(frame.pulse[0], frame.time_s, 1e-5);
  }
}

TEST(PulseStream, WarmsUpAgainAfterAHoleAndTakesOutTheLead) {
  Echo echo({.warm_up_crops = 30, .lead_s = 0.035});
  Collector collector(echo);
  for (int i = 0; i < 180; ++i) {
    if (i <= 60 || i >= 90) collector.push_clock(i / 30.0);
  }
  EXPECT_EQ(collector.frames.size(), 29 + 58);
  for (const Frame& frame : collector.frames) {
    const double seen_s = frame.pulse[0];
    EXPECT_NEAR(frame.time_s, seen_s + 0.035, 1e-5);
    EXPECT_TRUE((seen_s > 1 && seen_s < 2) || seen_s > 4) << seen_s;
  }
}

TEST(PulseStream, AllocatesNothingAfterSetUp) {
  PosExtractor pos;
  std::size_t frames = 0;
  PulseStream stream(pos, [&](const Frame& /*frame*/) { ++frames; });
  const std::size_t before = test::allocation_count();
  for (int i = 0; i < 90; ++i) stream.push(i / 30.0, skin_at(i / 30.0));
  stream.finish(3);
  EXPECT_EQ(test::allocation_count(), before);
  EXPECT_EQ(frames, 88);
}

}  // namespace
}  // namespace samepulse::camera

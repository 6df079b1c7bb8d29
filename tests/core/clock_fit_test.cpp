#include "core/signal/clock_fit.hpp"

#include <gtest/gtest.h>

#include "sim/draws.hpp"

namespace samepulse {
namespace {

double device_clock(double host_s) {
  return 3 + host_s * 1.002;
}

TEST(ClockFit, FindsOffsetAndDriftThroughJitter) {
  for (int seed = 0; seed < 20; ++seed) {
    sim::Draws random(seed, 0);
    const auto delay = [&] { return 0.02 + 0.18 * random.uniform(); };
    signal::ClockFit two_way;
    signal::ClockFit one_way;
    for (int i = 0; i < 300; ++i) {
      const double now_s = 1000 + 0.2 * i;
      two_way.round_trip(now_s - delay(), device_clock(now_s), now_s + delay());
      one_way.arrived(device_clock(now_s), now_s + delay());
    }
    EXPECT_NEAR(two_way.line()->to_host(device_clock(1090)), 1090, 0.025);
    EXPECT_NEAR(two_way.line()->drift, -0.002, 0.0004);
    EXPECT_NEAR(two_way.uncertainty_s(), 0.02, 0.006);
    EXPECT_NEAR(one_way.line()->to_host(device_clock(1090)), 1090.02, 0.025);
    EXPECT_LT(one_way.uncertainty_s(), 0.05);
  }
}

TEST(ClockFit, AClockThatStepsIsWhollyUncertain) {
  signal::ClockFit fit;
  for (int i = 0; i < 20; ++i) fit.round_trip(i, i + (i < 10 ? 0.005 : 0.5), i + 0.01);
  EXPECT_EQ(fit.uncertainty_s(), HUGE_VAL);
}

}  // namespace
}  // namespace samepulse

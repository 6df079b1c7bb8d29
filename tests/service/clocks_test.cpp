#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/device_clock.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Service, MatchesThroughJitterAndWrongDriftingClocks) {
  World world;
  Party& fast = world.wearable("Fast", kOwner, {0.02, 0.2, 3, 0.002});
  Party& slow = world.wearable("Slow", kOwner, {0.02, 0.2, -3, -0.002});
  Party& bridged = world.wearable("Bridged", kOwner, {0.02, 0.2, 3, 0.002, true});
  Party& stranger = world.wearable("Stranger", kStranger, {0.02, 0.2, 3, 0.002});
  Party& phone = world.phone(Authenticator(), {0.02, 0.2, -1000, 0.002});
  world.pass(10);
  world.look(phone);
  world.pass(360 - world.now_s);
  for (const Party* wearable : {&fast, &slow, &bridged}) {
    EXPECT_THAT(states(*wearable), ElementsAre("locked", "enrolling", "trusted")) << world.log;
    EXPECT_EQ(wearable->count("refused"), 0);
  }
  EXPECT_THAT(decisions(stranger), ElementsAre("reject"));
}

TEST(Service, RefusesToMatchWhenTheTimingIsUncertain) {
  World world;
  Party& root = trusted_root(world);
  Party& far = world.wearable("Far", kOwner, {0.15, 0.3});
  world.pass(5);
  vouch(world, root, far);
  EXPECT_THAT(decisions(far), ElementsAre("retry"));
  EXPECT_THAT(world.log, HasSubstr("timing is too uncertain"));
  EXPECT_EQ(world.device(far).integer("failures"), 0);
}

TEST(Service, ADeviceCannotShiftItsOffsetDuringAnAttempt) {
  service::DeviceClock clock;
  using enum service::DeviceClock::Pace;
  clock.round_trip(0, 100.05, 0.1);
  clock.follow(100.1, 0.1, at_once);
  for (int i = 1; i < 100; ++i) {
    clock.round_trip(i, 100.5 + i, i + 0.001);
    clock.follow(100.5 + i, i, not_at_all);
  }
  EXPECT_NEAR(clock.line().to_host(150), 50, 0.001);
  EXPECT_GT(clock.uncertainty_s(), 0.4);
}

TEST(Service, SamplesThatAreLateEarlyOrRepeatedAreRefusedAndKeepNobodyTrusted) {
  for (const auto& [shift_s, why] : {std::pair{-12.5, "repeated"}, {1.0, "early"}}) {
    World world;
    Party& root = trusted_root(world);
    world.pass_until([&, pings = root.pings] { return root.pings > pings; });
    root.answers_pings = false;
    root.network.offset_s = shift_s;
    world.pass(14);
    EXPECT_EQ(root.texts("refused", "why").front(), why);
    if (shift_s < 0) {
      EXPECT_EQ(root.texts("refused", "why").back(), "late");
    }
    EXPECT_EQ(world.state(root), "locked");
  }
}

}  // namespace
}  // namespace samepulse::service_test

#include <gtest/gtest.h>

#include "io/open_recording.hpp"
#include "library/samples.hpp"
#include "support/allocations.hpp"
#include "support/files.hpp"

namespace samepulse {
namespace {

/// The band leaves the nurse's wrist then, to within a few seconds.
constexpr double kOffS = 600;

TEST(RealTakeOff, EndsTrustAndLocksAndTheWitnessesSayWhy) {
  REQUIRE_SHARED("data/take-offs");
  for (const std::string clip : {"off1", "off3", "off5", "off7"}) {
    SCOPED_TRACE(clip);
    const auto source = io::open_recording(test::shared("data/take-offs/" + clip + ".hea"));
    Options options = test::band_options();
    options.wearable.polarity = SAMEPULSE_POLARITY_UP;
    Guard guard(options);
    bool said_off = false;
    double trusted_s = 0;
    double open_s = 0;
    std::size_t allocations = 0;
    while (const auto frame = source->next()) {
      const std::size_t before = test::allocation_count();
      if (guard.state() == SAMEPULSE_LOCKED && frame->time_s < kOffS - 60)
        guard.log_in(frame->time_s);
      ASSERT_EQ(test::push_band(guard, *frame), SAMEPULSE_OK);
      said_off = said_off || (frame->time_s > kOffS - 5 &&
                              guard.witnesses().contact == SAMEPULSE_WEAR_OFF_SKIN);
      allocations += test::allocation_count() - before;
      if (guard.state() == SAMEPULSE_TRUSTED) trusted_s = frame->time_s;
      if (guard.state() != SAMEPULSE_LOCKED) open_s = frame->time_s;
    }
    EXPECT_GT(trusted_s, 0);
    EXPECT_LT(trusted_s, kOffS + 5);
    EXPECT_GT(open_s, kOffS - 5);
    EXPECT_LT(open_s, kOffS + 30);
    EXPECT_TRUE(said_off);
    EXPECT_EQ(allocations, 0U);
  }
}

}  // namespace
}  // namespace samepulse

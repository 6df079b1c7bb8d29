#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/signal/statistics.hpp"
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

/// At one level and size, so that nothing steps where two are joined.
test::Samples patient(int number) {
  const auto file = test::shared(fmt::format("data/bidmc/bidmc{:02}.hea", number));
  test::Samples samples(io::read_all(*io::open_recording(file)));
  signal::standardise(samples.values);
  return samples;
}

TEST(RealLateToken, OwnersKeepTheirSessionsThoughAnotherWoreItFirst) {
  REQUIRE_SHARED("data/bidmc");
  constexpr double kSwapS = 14;
  int accepted = 0;
  int kept = 0;
  for (int number = 26; number < 52; ++number) {
    const test::Samples owner = patient(number);
    Wearer wearer;
    wearer.begin_match(0);
    owner.show_between(wearer, kSwapS, 31);
    patient(number - 25).wear_between(wearer, 0, kSwapS);
    owner.wear_between(wearer, kSwapS, 31);
    if (wearer.state() == SAMEPULSE_LOCKED) continue;
    ++accepted;
    owner.wear_between(wearer, 31, 200);
    kept += wearer.state() == SAMEPULSE_TRUSTED;
  }
  fmt::print("{} of {} kept\n", kept, accepted);
  EXPECT_GE(accepted, 8);
  EXPECT_GE(kept, 0.8 * accepted);
}

}  // namespace
}  // namespace samepulse

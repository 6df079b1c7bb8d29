#include <gtest/gtest.h>

#include "core/match/methods.hpp"
#include "io/models/shipped.hpp"
#include "library/stories.hpp"
#include "support/allocations.hpp"
#include "support/watched_heap.hpp"

namespace samepulse {
namespace {

using sim::Person;
using test::events_of;
using test::finger_of;
using test::ring_of;
using test::Samples;
using Reasons = std::vector<samepulse_reason>;

Reasons reasons_of(Guard& guard) {
  Reasons reasons;
  for (const Event& event : events_of(guard)) reasons.push_back(event.reason);
  return reasons;
}

/// Matches from time 0 through the core's own classes, and wears the ring on.
TEST(Library, MatchesEnrolsAndGuardsJustAsTheCoreDoesAndAllocatesNothing) {
  const Samples token = finger_of(1);
  const Samples ring = ring_of(1, 200, {{Person(2), 100}});
  Wearer wearer;
  const auto allocations = test::allocation_count();
  wearer.begin_match(0);
  token.show_between(wearer, 0, 31);
  ring.wear_between(wearer, 0, 200);
  EXPECT_EQ(test::allocation_count(), allocations);

  std::vector<double> times_s;
  const auto matcher = match::make_matcher(models::shipped("match-default"));
  match::Attempt attempt(*matcher, {}, {});
  session::Authenticator core(
      test::setup_of("guard-default",
                     [&](const session::Event& event) { times_s.push_back(event.time_s); }),
      Sensor{});
  test::play(core, attempt, token, ring);

  const auto events = events_of(wearer);
  ASSERT_EQ(events.size(), 1 + times_s.size());
  ASSERT_GE(events.size(), 4U);
  EXPECT_EQ(events[0].decision, SAMEPULSE_ACCEPT);
  EXPECT_EQ(events[0].score, core.result()->score);
  EXPECT_EQ(events[1].state, SAMEPULSE_ENROLLING);
  EXPECT_EQ(events[2].state, SAMEPULSE_TRUSTED);
  EXPECT_EQ(events.back().reason, SAMEPULSE_REASON_STRANGER);
  EXPECT_STREQ(events.back().text, "another wearer");
  EXPECT_STREQ(events.back().code, "stranger");
  EXPECT_EQ(events.back().opened_by, SAMEPULSE_OPENED_BY_MATCH);
  for (std::size_t i = 0; i < times_s.size(); ++i) EXPECT_EQ(events[i + 1].time_s, times_s[i]);
}

TEST(Library, LocksOnLostContactOnALogOutAndAsTimePasses) {
  const Samples ring = ring_of(1, 40);
  const auto ending = [&](Guard guard, const std::function<void(Guard&)>& end) {
    guard.log_in(0);
    ring.wear_between(guard, 0, 40);
    EXPECT_EQ(guard.state(), SAMEPULSE_TRUSTED);
    end(guard);
    EXPECT_EQ(guard.state(), SAMEPULSE_LOCKED);
    return reasons_of(guard).back();
  };
  for (const bool alone : {true, false}) {
    const auto make = [alone]() -> Guard { return alone ? Guard() : Wearer(); };
    EXPECT_EQ(ending(make(), [](Guard& guard) { guard.contact_lost(40); }),
              SAMEPULSE_REASON_CONTACT_LOST);
    EXPECT_EQ(ending(make(), [](Guard& guard) { guard.log_out(NAN); }),
              SAMEPULSE_REASON_LOGGED_OUT);
    EXPECT_EQ(ending(make(), [](Guard& guard) { guard.advance(52); }), SAMEPULSE_REASON_NO_SIGNAL);
    const auto walk_off = [](Guard& guard) {
      EXPECT_EQ(guard.radio_strength(40, NAN), SAMEPULSE_INVALID_ARGUMENT);
      EXPECT_EQ(guard.radio_strength(40, -60), SAMEPULSE_OK);
      guard.radio_lost(40);
      guard.advance(50);
    };
    EXPECT_EQ(ending(make(), walk_off), SAMEPULSE_REASON_OUT_OF_REACH);
  }
}

TEST(Library, SamplesFromBeforeTheLoginEnrolNobody) {
  Guard guard;
  guard.log_in(60);
  ring_of(2, 60).wear_between(guard, 0, 60);
  EXPECT_EQ(reasons_of(guard), Reasons{SAMEPULSE_REASON_LOGGED_IN});
}

TEST(Library, TakesSeveralChannelsInTurn) {
  const Samples ring = ring_of(1, 40);
  Options options;
  options.wearable.channels = 3;
  Guard guard(options);
  std::vector<double> values;
  for (const double value : ring.values) values.insert(values.end(), {NAN, 7, value});
  guard.log_in(0);
  EXPECT_EQ(guard.push(ring.times_s, ring.values), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_EQ(guard.push(ring.times_s, values), SAMEPULSE_OK);
  EXPECT_EQ(guard.state(), SAMEPULSE_TRUSTED);
}

TEST(Library, TakesOtherChannelsAfterThePulseAndLocksOnTheDevicesOwnFlag) {
  const Samples ring = ring_of(1, 40);
  Options options;
  options.other_channels = SAMEPULSE_CHANNEL_MOTION | SAMEPULSE_CHANNEL_ON_SKIN;
  Guard guard(options);
  std::vector<double> values;
  for (const double value : ring.values) values.insert(values.end(), {value, 0, 0, 1e300, 1});
  guard.log_in(0);
  EXPECT_EQ(guard.push(ring.times_s, values), SAMEPULSE_OK);
  EXPECT_EQ(guard.state(), SAMEPULSE_TRUSTED);
  EXPECT_EQ(guard.opened_by(), SAMEPULSE_OPENED_BY_PASSWORD);
  guard.push(std::array{40.0}, std::array{ring.values.back(), 0.0, 0.0, 1.0, 0.0});
  EXPECT_EQ(reasons_of(guard).back(), SAMEPULSE_REASON_CONTACT_LOST);
}

TEST(Library, TheFlagLocksEvenInABatchThatIsRefusedForItsTimes) {
  Options options;
  options.other_channels = SAMEPULSE_CHANNEL_ON_SKIN;
  for (const double on_skin : {0, 1}) {
    Guard guard(options);
    guard.log_in(0);
    EXPECT_EQ(guard.push(std::array<double, 2>{1, NAN}, std::array<double, 4>{5, on_skin, 6, 1}),
              SAMEPULSE_INVALID_ARGUMENT);
    EXPECT_EQ(guard.state(), on_skin == 0 ? SAMEPULSE_LOCKED : SAMEPULSE_ENROLLING);
  }
}

TEST(Library, AMatchEndsByTheWearablesOwnTimesIfNobodyTellsTheTime) {
  for (const double worn_s : {31, 60}) {
    Wearer wearer;
    wearer.begin_match(0);
    ring_of(1, 60).wear_between(wearer, 0, worn_s);
    finger_of(1).show_between(wearer, 0, 31);
    EXPECT_EQ(events_of(wearer).at(0).decision, worn_s < 40 ? SAMEPULSE_ACCEPT : SAMEPULSE_RETRY);
  }
}

/// A struct as a program built with an older or a newer header has it, and what lies behind.
template <typename Struct>
struct Padded {
  Struct known;
  std::uint64_t behind = ~0ULL;
};

TEST(Library, ItsStructsMayBeShorterOrLongerThanItsOwn) {
  constexpr std::size_t kOlderOptions = offsetof(samepulse_options, other_channels);
  Padded<samepulse_options> options{};
  options.known.other_channels = ~0ULL;
  samepulse_default_options_sized(&options.known, kOlderOptions);
  EXPECT_EQ(options.known.other_channels, ~0ULL) << "written past the caller's size";
  samepulse_engine* engine = nullptr;
  ASSERT_EQ(samepulse_create_guard_sized(&options.known, kOlderOptions, &engine), SAMEPULSE_OK);
  EXPECT_EQ(samepulse_sample_size(engine), 1U);

  samepulse_log_in(engine, 1);
  samepulse_log_out(engine, 2);
  Padded<samepulse_event> event{};
  samepulse_poll_sized(engine, &event.known, offsetof(samepulse_event, code));
  EXPECT_EQ(event.known.state, SAMEPULSE_ENROLLING);
  EXPECT_EQ(event.known.code, nullptr);
  samepulse_poll_sized(engine, &event.known, sizeof event);
  EXPECT_STREQ(event.known.code, "logged_out");
  EXPECT_EQ(event.behind, 0U);
  samepulse_destroy(engine);

  samepulse_default_options_sized(&options.known, sizeof options);
  ASSERT_EQ(samepulse_create_guard_sized(&options.known, sizeof options, &engine), SAMEPULSE_OK);
  samepulse_destroy(engine);
  options.behind = 1;
  EXPECT_EQ(samepulse_create_guard_sized(&options.known, sizeof options, &engine),
            SAMEPULSE_INVALID_ARGUMENT);
}

TEST(Library, LimitsFailedAndAbandonedMatchesAcrossARestart) {
  Wearer wearer;
  for (int i = 0; i < 5; ++i) ASSERT_EQ(wearer.begin_match(i), SAMEPULSE_OK);
  wearer.abandon_match();
  EXPECT_EQ(wearer.begin_match(14), SAMEPULSE_TOO_MANY_FAILURES);
  EXPECT_EQ(wearer.match_wait_s(), 20);

  Options options;
  options.failures = wearer.failures();
  Wearer restarted(options);
  EXPECT_EQ(restarted.begin_match(1000), SAMEPULSE_TOO_MANY_FAILURES);
  EXPECT_EQ(restarted.begin_match(1030), SAMEPULSE_OK);

  options.failures = ~0U;
  Wearer disabled(options);
  EXPECT_EQ(disabled.match_wait_s(), HUGE_VAL);
  disabled.log_in(0);
  EXPECT_EQ(disabled.begin_match(0), SAMEPULSE_OK);
}

TEST(Library, AClockThatStepsBackLocksAndALoginStartsAfreshOnIt) {
  const Samples ring = ring_of(1, 200);
  Guard guard;
  Wearer wearer;
  for (Guard* engine : {&guard, static_cast<Guard*>(&wearer)}) {
    engine->log_in(100);
    ring.wear_between(*engine, 100, 150);
    engine->advance(149);
    ASSERT_EQ(engine->state(), SAMEPULSE_TRUSTED);
    engine->advance(10);
    EXPECT_EQ(engine->state(), SAMEPULSE_LOCKED);
    engine->log_in(10);
    ring.wear_between(*engine, 10, 60);
    EXPECT_EQ(engine->state(), SAMEPULSE_TRUSTED);
    engine->advance(72);
    EXPECT_EQ(engine->state(), SAMEPULSE_LOCKED);
  }
}

TEST(Library, ALockStampedInTheFutureFreezesNoDeadline) {
  Guard guard;
  guard.log_in(1000);
  guard.log_out(4600);
  guard.log_in(1005);
  guard.advance(1017);
  EXPECT_EQ(reasons_of(guard).back(), SAMEPULSE_REASON_NO_SIGNAL);
}

TEST(Library, ASampleFromTheFutureShortensNoWait) {
  Wearer wearer;
  for (int i = 0; i < 5; ++i) ASSERT_EQ(wearer.begin_match(i), SAMEPULSE_OK);
  wearer.abandon_match();
  ring_of(1, 200).wear_between(wearer, 199, 200);
  EXPECT_EQ(wearer.match_wait_s(), 30);
  EXPECT_EQ(wearer.begin_match(5), SAMEPULSE_TOO_MANY_FAILURES);
  EXPECT_EQ(wearer.begin_match(35), SAMEPULSE_OK);
}

TEST(Library, RefusesBadArgumentsAndStaysLocked) {
  const std::vector<std::function<void(Options&)>> faults{
      [](Options& options) { options.wearable.channels = 0; },
      [](Options& options) { options.token.channels = 9; },
      [](Options& options) { options.security = static_cast<samepulse_security>(3); },
      [](Options& options) { options.guard_security = static_cast<samepulse_security>(3); },
      [](Options& options) { options.reserved = 1; },
      [](Options& options) { options.other_channels = 16; },
      [](Options& options) { options.longest_pause_s = 15; },
      [](Options& options) {
        options.other_channels = SAMEPULSE_CHANNEL_MOTION;
        options.longest_pause_s = 31;
      },
      [](Options& options) { options.longest_pause_s = NAN; },
      [](Options& options) { options.longest_session_s = NAN; },
      [](Options& options) { options.enrol_within_s = 0; }};
  for (const auto& fault : faults) {
    Options options;
    fault(options);
    Wearer wearer(options);
    EXPECT_FALSE(wearer);
    EXPECT_EQ(wearer.status(), SAMEPULSE_INVALID_ARGUMENT);
    EXPECT_EQ(wearer.log_in(0), SAMEPULSE_INVALID_ARGUMENT);
    EXPECT_EQ(wearer.begin_match(0), SAMEPULSE_INVALID_ARGUMENT);
    EXPECT_EQ(wearer.state(), SAMEPULSE_LOCKED);
    EXPECT_FALSE(wearer.poll());
  }

  samepulse_engine* guard = nullptr;
  ASSERT_EQ(samepulse_create_guard(nullptr, &guard), SAMEPULSE_OK);
  const double huge = 1e300;
  EXPECT_EQ(samepulse_log_in(guard, NAN), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_push(guard, &huge, &huge, 1), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_push(guard, nullptr, &huge, 1), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_begin_match(guard, 0), SAMEPULSE_GUARD_ONLY);
  EXPECT_EQ(samepulse_get_state(guard), SAMEPULSE_LOCKED);
  samepulse_destroy(guard);
}

TEST(Library, RunningOutOfMemoryIsAStatus) {
  Status status = SAMEPULSE_OK;
  for (const test::WatchedHeap heap; status == SAMEPULSE_OK;) status = Wearer().status();
  EXPECT_EQ(status, SAMEPULSE_OUT_OF_MEMORY);
}

template <typename Engine>
std::size_t bytes_of(std::size_t channels) {
  Options options;
  options.wearable.channels = channels;
  const test::WatchedHeap heap;
  const Engine engine(options);
  return heap.bytes();
}

std::size_t bytes_of_a_link() {
  const test::WatchedHeap heap;
  Guard first;
  Guard second;
  const std::size_t before = heap.bytes();
  const Link link(first, second);
  return heap.bytes() - before;
}

TEST(Library, AGuardHoldsUnder128KilobytesAfter24Hours) {
  EXPECT_LT(bytes_of<Guard>(kMaxChannels), 128'000U);
  RecordProperty("guard_bytes", std::to_string(bytes_of<Guard>(1)));
  RecordProperty("widest_guard_bytes", std::to_string(bytes_of<Guard>(kMaxChannels)));
  RecordProperty("wearer_bytes", std::to_string(bytes_of<Wearer>(1)));
  RecordProperty("link_bytes", std::to_string(bytes_of_a_link()));

  constexpr double kDayS = 24 * 3600;
  const auto source = sim::open_sensor(Person(1), sim::earphone(), kDayS);
  Options options;
  options.longest_session_s = 2 * kDayS;
  Guard guard(options);
  guard.log_in(0);
  std::size_t allocations = 0;
  while (const auto frame = source->next()) {
    const std::size_t before = test::allocation_count();
    guard.push(frame->time_s, frame->pulse[0]);
    allocations += test::allocation_count() - before;
  }
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(guard.state(), SAMEPULSE_TRUSTED);
}

TEST(Library, AFullQueueKeepsTheLatestEventsAndCountsTheRest) {
  Guard guard;
  for (int i = 0; i < 50; ++i) {
    guard.log_in(i);
    guard.contact_lost(i);
  }
  const auto events = events_of(guard);
  ASSERT_EQ(events.size(), 64U);
  EXPECT_EQ(events.front().dropped, 36U);
  EXPECT_EQ(events.back().dropped, 0U);
  EXPECT_EQ(events.back().time_s, 49);
  EXPECT_EQ(events.back().state, SAMEPULSE_LOCKED);
}

}  // namespace
}  // namespace samepulse

#include <gmock/gmock.h>

#include <string>

#include "library/samples.hpp"
#include "support/allocations.hpp"

/// A ring whose phone runs its matches.
namespace samepulse {
namespace {

using test::Samples;
using testing::ElementsAre;
using testing::IsEmpty;

const sim::Person kOwner(1);
const sim::Person kStranger(2);

std::vector<std::string> story_of(Guard& guard) {
  std::vector<std::string> story;
  for (const Event& event : test::events_of(guard)) {
    const std::array words{samepulse_state_name(event.state), "retry", "reject", "accept"};
    story.push_back(std::string(words[event.decision]) + ": " + event.code);
  }
  return story;
}

Samples worn_by(const sim::Person& person, const std::optional<sim::HandOver>& hand_over = {}) {
  return Samples(sim::record(person, sim::ring(), 150, hand_over));
}

/// The phone sees the owner's face, and gets the ring's samples from `heard_from_s` on, and its
/// first.
Verdict verdict_on(const Samples& ring, double start_s, double heard_from_s = 0,
                   std::size_t first_samples = 0) {
  Wearer phone;
  phone.begin_match(start_s);
  EXPECT_FALSE(phone.verdict());
  if (heard_from_s > 0) ring.wear(phone, 0, first_samples);
  Samples(sim::record(kOwner, sim::finger(), 150)).show_between(phone, start_s, start_s + 31);
  ring.wear_between(phone, std::max(start_s, heard_from_s), start_s + 31);
  return phone.verdict().value();
}

TEST(SplitWearer, EnrolsTheBeatsThatThePhoneMatchedAsAWearerWould) {
  const Samples worn = worn_by(kOwner, {{kStranger, 90}});
  const Verdict verdict = verdict_on(worn, 10);
  SplitWearer ring;
  const std::size_t allocations = test::allocation_count();
  ASSERT_EQ(ring.begin_match(10), SAMEPULSE_OK);
  worn.wear_between(ring, 10, 22);
  EXPECT_EQ(ring.state(), SAMEPULSE_LOCKED);
  EXPECT_EQ(ring.failures(), 1U);
  ASSERT_EQ(ring.push_verdict(22, verdict), SAMEPULSE_OK);
  worn.wear_between(ring, 22, 150);
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_EQ(ring.failures(), 0U);
  EXPECT_EQ(ring.opened_by(), SAMEPULSE_OPENED_BY_MATCH);

  const std::vector<Event> events = test::events_of(ring);
  ASSERT_EQ(events.size(), 5U);
  EXPECT_EQ(events[0].decision, SAMEPULSE_ACCEPT);
  EXPECT_GT(events[0].score, 2);
  // An enrolment from the verdict on would end at 46 s.
  EXPECT_EQ(events[2].state, SAMEPULSE_TRUSTED);
  EXPECT_LT(events[2].time_s, 37);
  EXPECT_STREQ(events[4].code, "stranger");
}

TEST(SplitWearer, AHoleThatBothSawCostsNothing) {
  const Samples worn = worn_by(kOwner, {{kOwner, 3, 1.5}});
  SplitWearer ring;
  ring.begin_match(0);
  worn.wear_between(ring, 0, 20);
  ring.push_verdict(20, verdict_on(worn, 0));
  EXPECT_THAT(story_of(ring), ElementsAre("accept: same_pulse", "enrolling: matched"));
}

TEST(SplitWearer, ARejectLocksWhatALoginOpenedEvenAfterALateBatch) {
  const Samples worn = worn_by(kStranger);
  SplitWearer ring;
  ring.log_in(0);
  worn.wear_between(ring, 0, 40);
  test::events_of(ring);
  ring.begin_match(40);
  worn.wear_between(ring, 40, 82);
  ring.push_verdict(82, verdict_on(worn, 40));
  EXPECT_THAT(story_of(ring), ElementsAre("reject: different_pulse", "locked: not_matched"));
}

/// The stranger's beats never reached the phone, and the ring saw no sign of the swap.
TEST(SplitWearer, EnrolsNoBeatsFromBeforeThePhonesFirst) {
  const Samples worn = worn_by(kStranger, {{kOwner, 8}});
  for (const std::size_t first_samples : {0, 1, 100, 500}) {
    SplitWearer ring;
    ring.begin_match(0);
    worn.wear_between(ring, 0, 25);
    EXPECT_EQ(ring.push_verdict(25, verdict_on(worn, 0, 10, first_samples)), SAMEPULSE_OK);
    worn.wear_between(ring, 25, 150);
    EXPECT_THAT(story_of(ring),
                ElementsAre("accept: same_pulse", "enrolling: matched", "trusted: enrolled"))
        << first_samples;
  }
}

/// So early, the guard takes a hole for part of the sensor's start.
TEST(SplitWearer, TakesNoAcceptOfBeatsThatItNeverSaw) {
  const Verdict verdict = verdict_on(worn_by(kOwner), 0);
  for (const double owner_s : {0.0, 2.0, 4.0}) {
    SplitWearer ring;
    ring.begin_match(0);
    worn_by(kOwner).wear_between(ring, 0, owner_s);
    worn_by(kStranger).wear_between(ring, 7.5, 11.5);
    ring.push_verdict(11.5, verdict);
    EXPECT_THAT(story_of(ring), ElementsAre("retry: holes")) << owner_s;
  }
}

TEST(SplitWearer, TakesNoAcceptThatWasHeldUp) {
  const Samples worn = worn_by(kOwner);
  SplitWearer ring;
  ring.begin_match(0);
  worn.wear_between(ring, 0, 30);
  EXPECT_EQ(ring.push_verdict(30, verdict_on(worn, 0)), SAMEPULSE_OK);
  EXPECT_THAT(story_of(ring), ElementsAre("retry: no_verdict"));
}

TEST(SplitWearer, EnrolsNobodyWhoPutItOnWhileTheVerdictWasOnItsWay) {
  const Verdict verdict = verdict_on(worn_by(kOwner), 0);
  const Samples passed_on = worn_by(kOwner, {{kStranger, 14, 4}});
  for (const double told_s : {15.5, 17.0, 19.0, 30.0}) {
    SplitWearer ring;
    ring.begin_match(0);
    passed_on.wear_between(ring, 0, told_s);
    ring.push_verdict(told_s, verdict);
    passed_on.wear_between(ring, told_s, 60);
    // So soon the hole may still be the time between two batches.
    const std::vector<std::string> too_soon{"accept: same_pulse", "enrolling: matched",
                                            "locked: hole_while_enrolling"};
    EXPECT_EQ(story_of(ring), told_s < 16 ? too_soon : std::vector<std::string>{"retry: holes"});
  }
}

TEST(SplitWearer, TakesAVerdictOnceAndOnlyForItsOwnMatch) {
  const Samples worn = worn_by(kOwner);
  const Verdict verdict = verdict_on(worn, 0);
  SplitWearer ring;
  EXPECT_EQ(ring.push_verdict(0, verdict), SAMEPULSE_INVALID_ARGUMENT);
  ring.begin_match(0);
  worn.wear_between(ring, 0, 12);
  ASSERT_EQ(ring.push_verdict(12, verdict), SAMEPULSE_OK);
  ring.log_out(12);
  test::events_of(ring);

  EXPECT_EQ(ring.push_verdict(12, verdict), SAMEPULSE_INVALID_ARGUMENT);
  ring.begin_match(13);
  worn.wear_between(ring, 13, 25);
  EXPECT_EQ(ring.push_verdict(25, verdict), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_THAT(story_of(ring), IsEmpty());
}

TEST(SplitWearer, GivesUpOnASilentPhone) {
  const Samples worn = worn_by(kOwner);
  SplitWearer ring;
  ring.begin_match(0);
  worn.wear_between(ring, 0, 46);
  EXPECT_EQ(ring.push_verdict(46, verdict_on(worn, 0)), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_THAT(story_of(ring), ElementsAre("retry: no_verdict"));
  EXPECT_EQ(ring.failures(), 1U);
}

/// A phone and a ring are upgraded at different times.
TEST(SplitWearer, ReadsVersion1AndRefusesWhatIsDamaged) {
  // Of a match from 2 s: from 10 ms, until 6 s, known after 6.5 s, a score of 5.25, an accept.
  const Verdict accept{0, 0, 0, 0, 0, 0, 0, 0x40, 10, 0, 0x70, 0x17, 0x64, 0x19, 0x0D, 2, 0, 1};
  SplitWearer ring;
  ring.begin_match(2);
  worn_by(kOwner).wear_between(ring, 2, 10);
  for (const auto& [place, value] : {std::pair(17, 2), {16, 200}, {13, 0xFF}, {7, 0x7F}}) {
    Verdict damaged = accept;
    damaged[place] = static_cast<std::uint8_t>(value);
    EXPECT_EQ(ring.push_verdict(10, damaged), SAMEPULSE_INVALID_ARGUMENT) << place;
  }
  EXPECT_EQ(ring.push_verdict(10, std::span(accept).first(17)), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_EQ(ring.push_verdict(10, {}), SAMEPULSE_INVALID_ARGUMENT);
  ASSERT_EQ(ring.push_verdict(10, accept), SAMEPULSE_OK);
  const Event result = ring.poll().value();
  EXPECT_EQ(result.decision, SAMEPULSE_ACCEPT);
  EXPECT_EQ(result.score, 5.25);
}

TEST(SplitWearer, NoOtherEngineTakesAVerdict) {
  const Verdict verdict = verdict_on(worn_by(kOwner), 0);
  for (const auto create : {samepulse_create_guard, samepulse_create_wearer}) {
    samepulse_engine* engine = nullptr;
    create(nullptr, &engine);
    samepulse_begin_match(engine, 0);
    EXPECT_NE(samepulse_push_verdict(engine, 10, verdict.data(), verdict.size()), SAMEPULSE_OK);
    EXPECT_EQ(samepulse_get_state(engine), SAMEPULSE_LOCKED);
    samepulse_destroy(engine);
  }
}

}  // namespace
}  // namespace samepulse

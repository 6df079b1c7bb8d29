#include "core/session/authenticator.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "io/models/shipped.hpp"
#include "sim/random.hpp"
#include "sim/simulator.hpp"
#include "support/allocations.hpp"

namespace samepulse {
namespace {

using match::Decision;
using session::Reason;
using session::State;
using sim::Person;
using testing::ElementsAre;

/// A ring, and a token that is always on the owner.
class Flow {
 public:
  explicit Flow(io::Recording ring, std::function<bool()> store_limits = {})
      : authenticator({.make_recogniser =
                           [] { return guard::make_recogniser(models::shipped("guard-default")); },
                       .on_event =
                           [this](const session::Event& event) {
                             states.push_back(event.state);
                             last = event;
                           },
                       .matches = true,
                       .store_limits = std::move(store_limits)},
                      Sensor{}),
        ring_(std::move(ring)) {
    states.reserve(100);
  }

  void begin_match() { authenticator.begin_match(attempt_, now_s_); }

  /// The token's frames come `token_delay_s` late.
  void play_until(double end_s, double token_delay_s = 0) {
    for (; now_s_ < end_s; now_s_ += 0.125) {
      for (; token_.frames[token_at_].time_s + token_delay_s < now_s_; ++token_at_) {
        Frame frame = token_.frames[token_at_];
        frame.delay_s = token_delay_s;
        authenticator.push_token(frame);
      }
      while (ring_.frames[ring_at_].time_s < now_s_) authenticator.push(ring_.frames[ring_at_++]);
      authenticator.advance(now_s_);
    }
  }

  std::vector<State> states;
  session::Event last{};
  session::Authenticator authenticator;

 private:
  io::Recording ring_;
  io::Recording token_ = sim::record(Person(1), sim::finger(), 400);
  std::unique_ptr<match::Matcher> matcher_ = match::make_matcher(models::shipped("match-default"));
  match::Attempt attempt_{*matcher_, token_.info.sensor(), ring_.info.sensor()};
  std::size_t ring_at_ = 0;
  std::size_t token_at_ = 0;
  double now_s_ = 0;
};

io::Recording ring_of(int person, const std::optional<sim::HandOver>& hand_over = {}) {
  return sim::record(Person(person), sim::ring(), 400, hand_over);
}

TEST(Authenticator, EnrolsFromTheBeatsThatMatchedAndAllocatesNothing) {
  Flow by_login(ring_of(1));
  by_login.authenticator.log_in(0);
  by_login.play_until(60);

  Flow by_match(ring_of(1));
  const auto allocations = test::allocation_count();
  by_match.begin_match();
  by_match.play_until(60);
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_EQ(by_match.authenticator.result()->decision(), Decision::accept);
  EXPECT_THAT(by_match.states, ElementsAre(State::enrolling, State::trusted));
  // The seconds that the match took weren't lost to the enrolment.
  EXPECT_EQ(by_match.last.time_s, by_login.last.time_s);
}

TEST(Authenticator, AStrangerIsNeverOpenedThoughTheirBeatsEnrol) {
  Flow flow(ring_of(2));
  flow.begin_match();
  flow.play_until(90);
  EXPECT_EQ(flow.authenticator.result()->decision(), Decision::reject);
  EXPECT_THAT(flow.states, testing::IsEmpty());
}

TEST(Authenticator, AMatchGoesOnThoughTheDoubtThatAskedForItEnds) {
  io::Recording ring = ring_of(1);
  std::erase_if(ring.frames,
                [](const Frame& frame) { return frame.time_s > 35 && frame.time_s < 37; });
  for (const double look_s : {40, 44, 46}) {
    Flow flow(ring, [] { return true; });
    flow.begin_match();
    flow.play_until(look_s);
    ASSERT_EQ(flow.last.state, State::doubt);
    flow.begin_match();
    flow.play_until(80);
    EXPECT_EQ(flow.authenticator.result()->decision(), Decision::accept) << look_s;
  }
}

TEST(Authenticator, ABriefUnlikePulseLocksThoughItIsNoReject) {
  int retries = 0;
  for (int ahead_s = 1; ahead_s < 20; ++ahead_s) {
    io::Recording replay = sim::record(Person(1), sim::ring(), 30);
    for (Frame& frame : replay.frames) frame.time_s -= ahead_s;
    std::erase_if(replay.frames, [](const Frame& frame) { return frame.time_s < 0; });
    Flow flow(replay);
    flow.authenticator.log_in(0);
    flow.begin_match();
    flow.play_until(6.5);
    flow.authenticator.end_side(match::Side::token);
    flow.play_until(8);
    const auto result = flow.authenticator.result();
    ASSERT_TRUE(result);
    if (result->reason != match::Reason::briefly_unlike) continue;
    ++retries;
    EXPECT_EQ(flow.last.reason, Reason::not_matched);
  }
  EXPECT_GT(retries, 0);
}

TEST(Authenticator, AHandOverAfterTheMatchedBeatsSpoilsALateAccept) {
  Flow flow(ring_of(1, sim::HandOver{Person(2), 12, 1}));
  flow.begin_match();
  flow.play_until(60, 15);
  EXPECT_NE(flow.authenticator.result()->decision(), Decision::accept);
  EXPECT_THAT(flow.states, testing::IsEmpty());
}

TEST(Authenticator, SoDoesASwapThatOnlyTheOpenSessionSees) {
  int suspected = 0;
  for (int stranger = 2; stranger < 8; ++stranger) {
    Flow flow(ring_of(1, sim::HandOver{Person(stranger), 107}));
    flow.authenticator.log_in(0);
    flow.play_until(100);
    flow.begin_match();
    flow.play_until(128, 22);
    if (flow.last.state == State::trusted) continue;
    ++suspected;
    flow.play_until(160, 22);
    EXPECT_NE(flow.authenticator.result()->decision(), Decision::accept) << stranger;
  }
  EXPECT_GT(suspected, 0);
}

TEST(Authenticator, EvenIfThatSessionWasInDoubtAlready) {
  int suspected = 0;
  for (int stranger = 2; stranger < 22; ++stranger) {
    io::Recording ring = ring_of(1, sim::HandOver{Person(stranger), 105.3});
    std::erase_if(ring.frames,
                  [](const Frame& frame) { return frame.time_s > 94 && frame.time_s < 99.9; });
    Flow flow(ring);
    flow.authenticator.log_in(0);
    flow.play_until(100);
    flow.begin_match();
    flow.play_until(122, 17);
    if (flow.last.reason != Reason::hole || !(flow.authenticator.suspicion() > 0.5)) continue;
    ++suspected;
    flow.play_until(160, 17);
    EXPECT_NE(flow.authenticator.result()->decision(), Decision::accept) << stranger;
  }
  EXPECT_GT(suspected, 0);
}

TEST(Authenticator, ABreakBeforeAStepOfTheClockSpoilsNoMatchAfterIt) {
  Flow flow(ring_of(1));
  flow.authenticator.log_in(1000);
  for (Frame frame : sim::record(Person(1), sim::ring(), 50).frames) {
    frame.time_s += frame.time_s < 40 ? 1000 : 1002;
    flow.authenticator.push(frame);
  }
  flow.authenticator.advance(0);
  flow.begin_match();
  flow.play_until(31);
  EXPECT_EQ(flow.authenticator.result()->decision(), Decision::accept);
}

TEST(Authenticator, AnAcceptThatComesAfterTheEnrolmentGoesStraightToTrusted) {
  Flow flow(ring_of(1));
  flow.begin_match();
  flow.play_until(40, 21);
  EXPECT_THAT(flow.states, ElementsAre(State::trusted));
  EXPECT_EQ(flow.last.opened_by, session::Opening::match);
}

TEST(Authenticator, ADesktopWaitsForItsSensorAndIsNotKeptOpenByAnUnplugging) {
  Flow flow(ring_of(1));
  flow.authenticator.disconnect(0, Reason::unplugged);
  flow.authenticator.unlock_desktop(0, 180);
  flow.play_until(15);
  flow.authenticator.lose_sensor(15, Reason::contact_lost);
  flow.authenticator.connect({});
  flow.play_until(60);
  EXPECT_THAT(flow.states, ElementsAre(State::enrolling, State::trusted));
  EXPECT_EQ(flow.last.matched_state(), State::locked);
  flow.authenticator.disconnect(60, Reason::unplugged);
  flow.authenticator.unlock_desktop(60, 180);
  flow.play_until(100);
  EXPECT_EQ(flow.last.reason, Reason::not_worn);
  EXPECT_EQ(flow.last.time_s, 90);
}

TEST(Authenticator, ADesktopsDeadlineOutlastsAMatchAndEndsWithItsLock) {
  for (const bool locked_again : {false, true}) {
    Flow flow(ring_of(1));
    flow.authenticator.unlock_desktop(0, 15);
    flow.begin_match();
    flow.play_until(12);
    ASSERT_EQ(flow.last.opened_by, session::Opening::match);
    if (locked_again) flow.authenticator.lock_desktop(12, Reason::screen_locked);
    flow.play_until(40);
    EXPECT_EQ(flow.last.reason, locked_again ? Reason::enrolled : Reason::not_enrolled);
  }
}

io::Recording poor_from(double from_s, double to_s, io::Recording ring) {
  const sim::Random sway(1);
  const double level = ring.frames.front().pulse[0];
  const auto [low, high] =
      std::ranges::minmax(ring.frames, {}, [](const Frame& frame) { return frame.pulse[0]; });
  for (Frame& frame : ring.frames) {
    // Smooth, as motion is. Rough noise would be a sensor off the skin.
    const double walk = 0.5 * sway.smooth(3 * frame.time_s);
    if (frame.time_s > from_s && frame.time_s < to_s)
      frame.pulse[0] = level + walk * (high.pulse[0] - low.pulse[0]);
  }
  return ring;
}

TEST(Authenticator, AMatchInDoubtRestoresTrustAndTheGuardGoesOn) {
  // The template is another's, so only the match can end the doubt.
  io::Recording ring = poor_from(60, 100, ring_of(3, sim::HandOver{Person(1), 80}));
  const io::Recording stranger = ring_of(2);
  for (std::size_t i = 0; i < ring.frames.size(); ++i) {
    if (ring.frames[i].time_s > 200) ring.frames[i] = stranger.frames[i];
  }
  Flow flow(ring);
  flow.authenticator.log_in(0);
  flow.play_until(101);
  ASSERT_EQ(flow.authenticator.state(), State::doubt);
  flow.states.clear();
  flow.begin_match();
  flow.play_until(200);
  EXPECT_THAT(flow.states, ElementsAre(State::trusted));
  EXPECT_EQ(flow.last.reason, Reason::matched);
  flow.play_until(390);
  EXPECT_EQ(flow.authenticator.state(), State::locked);
}

TEST(Authenticator, TrustThatHasNoTemplateYetFallsIntoDoubtOfAStranger) {
  int doubted = 0;
  for (int person = 4; person < 20; ++person) {
    io::Recording ring = poor_from(60, 100, ring_of(3, sim::HandOver{Person(1), 80}));
    const io::Recording stranger = ring_of(person);
    for (std::size_t i = 0; i < ring.frames.size(); ++i) {
      if (ring.frames[i].time_s > 108) ring.frames[i] = stranger.frames[i];
    }
    Flow flow(ring);
    flow.authenticator.log_in(0);
    flow.play_until(101);
    flow.begin_match();
    for (int end_s = 102; end_s < 160 && flow.last.reason != Reason::suspected; ++end_s)
      flow.play_until(end_s);
    const bool has_template = flow.authenticator.suspicion().has_value();
    if (flow.last.reason == Reason::suspected && !has_template) ++doubted;
  }
  EXPECT_GT(doubted, 0);
}

TEST(Authenticator, ARejectLocksAndLostContactEndsAMatch) {
  Flow flow(ring_of(2));
  flow.authenticator.log_in(0);
  flow.play_until(60);
  flow.begin_match();
  flow.play_until(95);
  EXPECT_EQ(flow.last.reason, Reason::not_matched);

  Flow owner(ring_of(1));
  owner.begin_match();
  owner.play_until(3);
  owner.authenticator.lock(3, Reason::contact_lost);
  owner.play_until(40);
  EXPECT_EQ(owner.authenticator.result()->decision(), Decision::retry);
  EXPECT_THAT(owner.states, testing::IsEmpty());
}

TEST(Authenticator, FramesTooLateForAMatchAreAHoleInIt) {
  const auto matcher = match::make_matcher(models::shipped("match-default"));
  const io::Recording token = sim::record(Person(1), sim::finger(), 40);
  const io::Recording ring = ring_of(1);
  match::Attempt attempt(*matcher, token.info.sensor(), ring.info.sensor(), 2);
  Flow flow(ring);
  flow.authenticator.begin_match(attempt, 0);
  // Prompt for long enough to be accepted, and then 3 s late.
  auto frame = ring.frames.begin();
  for (int tenths = 1; tenths < 350; ++tenths) {
    const double now_s = tenths / 10.0;
    flow.authenticator.advance(now_s);
    for (; frame->time_s + (frame->time_s < 11.9 ? 0 : 3) < now_s; ++frame)
      flow.authenticator.push(*frame);
    if (tenths != 200) continue;
    for (const Frame& shown : token.frames) flow.authenticator.push_token(shown);
  }
  EXPECT_EQ(flow.authenticator.result()->decision(), Decision::retry);
  EXPECT_THAT(flow.states, testing::IsEmpty());
}

TEST(Authenticator, ARejectWaitsForNoBatch) {
  const auto matcher = match::make_matcher(models::shipped("match-default"));
  const io::Recording token = sim::record(Person(1), sim::finger(), 40);
  const io::Recording ring = ring_of(2);
  match::Attempt attempt(*matcher, token.info.sensor(), ring.info.sensor());
  Flow flow(ring);
  flow.authenticator.log_in(0);
  flow.authenticator.begin_match(attempt, 0);
  for (const Frame& shown : token.frames) flow.authenticator.push_token(shown);
  for (const Frame& frame : std::span(ring.frames).first(ring.frames.size() / 10)) {
    flow.authenticator.advance(frame.time_s + 5);
    flow.authenticator.push(frame);
  }
  EXPECT_EQ(flow.last.reason, Reason::not_matched);
}

TEST(Session, KnowsWhenTheLatestSuspicionOrDisputeBegan) {
  session::Session session({}, [](const session::Event&) {});
  session.open(0);
  session.suspect(1, Reason::link_lost);
  EXPECT_FALSE(session.suspected_since_s());
  session.suspect(2);
  session.suspect(3);
  EXPECT_EQ(session.suspected_since_s(), 2);
  session.calm();
  session.suspect(4);
  EXPECT_EQ(session.suspected_since_s(), 4);
  session.dispute(5);
  EXPECT_EQ(session.suspected_since_s(), 5);
}

TEST(Session, ATakeOffLocksTrustThatHasNoTemplateYet) {
  session::Session session({}, [](const session::Event&) {});
  session.open(0);
  session.matched(1);
  ASSERT_EQ(session.state(), State::trusted);
  session.broke(guard::Break::take_off, 1.5);
  EXPECT_EQ(session.state(), State::locked);
  session.matched(1.6);
  EXPECT_EQ(session.state(), State::locked);
}

TEST(AttemptLimits, FiveFailuresBringGrowingWaitsAndFiftyDisable) {
  session::AttemptLimits limits;
  for (int i = 0; i < 4; ++i) limits.count_failure(0);
  EXPECT_EQ(limits.wait_s(0), 0);
  limits.count_failure(100);
  EXPECT_EQ(limits.wait_s(129), 1);
  EXPECT_EQ(limits.wait_s(130), 0);
  EXPECT_EQ(session::AttemptLimits(10, 0).wait_s(0), 60);
  EXPECT_EQ(session::AttemptLimits(49, 0).wait_s(3600), 0);
  EXPECT_FALSE(session::AttemptLimits(49).disabled());
  EXPECT_TRUE(session::AttemptLimits(50).disabled());
}

}  // namespace
}  // namespace samepulse
